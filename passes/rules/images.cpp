// What images need for their type and for the way that they are accessed.
#include "module/operands.h"
#include "rules/context.h"

namespace spirv_legal {
namespace {

using enum Capability;

constexpr Rule kImageType{"image-type", "An image type needs the capability for its kind"};
constexpr Rule kImageAccess{"image-access", "Reading, writing or gathering needs the capability "
                                            "for the image and the operands"};
constexpr Rule kImageFormat{"image-without-format",
                            "Vulkan needs a capability to access an image of unknown format"};
constexpr Rule kBindless{"bindless-image", "Choosing an image or sampler at run time needs "
                                           "BindlessTextureNV"};

struct ImageType {
  explicit ImageType(op::TypeImage type)
      : texel(type.sampledType()), dim(type.dim()), isArrayed(type.arrayed() != 0),
        isMultisampled(type.ms() != 0), isSampled(type.sampled() == 1),
        hasFormat(type.imageFormat() != ImageFormat::Unknown),
        isAttachment(dim == Dim::SubpassData || dim == Dim::TileImageDataEXT),
        isStorage(type.sampled() == 2 && !isAttachment) {}

  /// What reading or writing it as a storage image needs, beyond its Dim.
  [[nodiscard]] std::optional<Capability> storageCapability() const {
    if (dim == Dim::Dim1D)
      return Image1D;
    if (dim == Dim::Rect)
      return ImageRect;
    if (dim == Dim::Buffer)
      return ImageBuffer;
    if (isArrayed && dim == Dim::Cube)
      return ImageCubeArray;
    return isArrayed && isMultisampled ? std::optional(ImageMSArray) : std::nullopt;
  }

  Id texel;
  Dim dim;
  bool isArrayed, isMultisampled, isSampled, hasFormat, isAttachment, isStorage;
};

void warn(Context &context, Instruction use, const Rule &rule, std::string_view subject,
          Capability capability) {
  context.require(
      use,
      {.rule = rule, .subject = subject, .capabilities = {capability}, .level = Level::Warning});
}

void visitType(Context &context, Instruction type) {
  const ImageType image(op::TypeImage{type});
  if (!context.kind.shader) {
    warn(context, type, kImageType, "images in a kernel", ImageBasic);
    if (op::TypeImage{type}.accessQualifier() == AccessQualifier::ReadWrite)
      warn(context, type, kImageType, "read-write images in a kernel", ImageReadWrite);
  } else {
    context.keep(type, {ImageBasic, ImageReadWrite});
  }
  if (image.isStorage && image.isMultisampled)
    context.require(type, {kImageType, "multisampled storage images", {StorageImageMultisample}});
  if (auto capability = image.storageCapability(); capability && !image.isSampled)
    context.keep(type, {*capability});
  if (image.isArrayed && image.dim == Dim::Cube)
    context.keep(type, {SampledCubeArray});
  if (bitWidthOf(context.module.definition(image.texel)) == 64)
    context.keep(type, {Int64ImageEXT});
}

Word imageOperandsOf(const ModuleView &module, Instruction access) {
  Word mask = 0;
  forEachOperand(module, access, [&](Operand operand) {
    if (operand.kind == OperandKind::ImageOperands)
      mask = access[operand.at];
  });
  return mask;
}

void visitReadOrWrite(Context &context, Instruction access, const ImageType &image) {
  const bool writes = access.is(Op::ImageWrite);
  if (auto capability = image.storageCapability(); capability && image.isStorage)
    context.require(access,
                    {kImageAccess, "accesses to this kind of storage image", {*capability}});
  if (context.kind.shader && !image.hasFormat && !image.isAttachment)
    context.require(access, {.rule = kImageFormat,
                             .subject = writes ? "writes to an image of unknown format"
                                               : "reads from an image of unknown format",
                             .capabilities = {writes ? StorageImageWriteWithoutFormat
                                                     : StorageImageReadWithoutFormat},
                             .level = Level::Vulkan});
  if (!(imageOperandsOf(context.module, access) & toWord(ImageOperands::Lod)))
    return;
  if (context.kind.shader)
    context.require(access,
                    {kImageAccess, "image reads and writes with Lod", {ImageReadWriteLodAMD}});
  else
    warn(context, access, kImageAccess, "image reads and writes with Lod", ImageMipmap);
}

/// The image, the sampled image or the pointer to an image that an access works on.
Id imageOf(Instruction access) {
  static_assert(op::ImageRead::kImageAt == op::ImageTexelPointer::kImageAt &&
                op::ImageRead::kImageAt == op::ImageSampleImplicitLod::kSampledImageAt);
  return access.is(Op::ImageWrite) ? op::ImageWrite{access}.image() : op::ImageRead{access}.image();
}

void visitAccess(Context &context, Instruction access) {
  const ModuleView &module = context.module;
  Instruction type = module.typeOf(imageOf(access));
  if (access.is(Op::ImageTexelPointer))
    type = module.definition(pointeeOf(type));
  if (type.is(Op::TypeSampledImage))
    type = module.definition(op::TypeSampledImage{type}.imageType());
  if (!type.is(Op::TypeImage))
    return;

  const ImageType image(op::TypeImage{type});
  const Instruction texel = module.definition(image.texel);
  if (texel.is(Op::TypeInt) && bitWidthOf(texel) == 64)
    warn(context, access, kImageAccess, "accesses to 64-bit texels", Int64ImageEXT);
  if (context.kind.shader && image.isSampled && image.isArrayed && image.dim == Dim::Cube)
    warn(context, access, kImageAccess, "accesses to a sampled cube array", SampledCubeArray);

  if (access.is(Op::ImageRead) || access.is(Op::ImageSparseRead) || access.is(Op::ImageWrite))
    visitReadOrWrite(context, access, image);
  const Word lodOrBias = toWord(ImageOperands::Lod) | toWord(ImageOperands::Bias);
  if ((access.is(Op::ImageGather) || access.is(Op::ImageSparseGather)) &&
      (imageOperandsOf(module, access) & lodOrBias))
    context.require(access, {kImageAccess, "gathers with Lod or Bias", {ImageGatherBiasLodAMD}});
}

void visitQcomGather(Context &context, Instruction gather) {
  constexpr std::string_view kSubject = "QCOM gathers in this mode";
  // The grammar leaves this instruction's operands unnamed.
  const Id modeId = op::ImageGatherQCOM{gather}.idRef4();
  if (std::optional<std::uint64_t> mode = constantValue(context.module, modeId))
    return context.require(
        gather,
        {kImageAccess, kSubject, {*mode ? ImageGatherExtendedModesQCOM : ImageGatherLinearQCOM}});
  context.require(gather,
                  {kImageAccess, kSubject, {ImageGatherLinearQCOM, ImageGatherExtendedModesQCOM}});
  context.keep(gather, {ImageGatherLinearQCOM, ImageGatherExtendedModesQCOM});
}

void visitChoice(Context &context, Instruction choice) {
  const Instruction type = context.module.definition(choice.resultType());
  const bool isImageOrSampler = type.is(Op::TypeImage) || type.is(Op::TypeSampler);
  if (type.is(Op::TypeSampledImage) ||
      (isImageOrSampler && (choice.is(Op::Select) || context.kind.shader)))
    context.require(choice,
                    {kBindless, "selects and phis of images and samplers", {BindlessTextureNV}});
}

Interest visit(Context &context, Instruction instruction) {
  if (instruction.is(Op::TypeImage))
    visitType(context, instruction);
  else if (instruction.is(Op::Select) || instruction.is(Op::Phi))
    visitChoice(context, instruction);
  else if (instruction.is(Op::ImageGatherQCOM))
    visitQcomGather(context, instruction);
  else if (instruction.is(Op::ImageTexelPointer) ||
           (instruction.opClass() == OpClass::Image && !instruction.is(Op::SampledImage) &&
            !instruction.is(Op::Image)))
    visitAccess(context, instruction);
  else
    return Interest::None;
  return Interest::Again;
}

} // namespace

constinit const RuleFamily kImageRules{
    .rules = {&kImageType, &kImageAccess, &kImageFormat, &kBindless},
    .capabilities = {ImageBasic, ImageReadWrite, Image1D, ImageRect, ImageBuffer, ImageCubeArray,
                     ImageMSArray, SampledCubeArray, StorageImageMultisample,
                     StorageImageReadWithoutFormat, StorageImageWriteWithoutFormat,
                     ImageReadWriteLodAMD, ImageGatherBiasLodAMD},
    .visit = visit,
    .refines = [](Op op) { return op == Op::ImageGatherQCOM; }};

} // namespace spirv_legal
