#include "reports/names.h"

#include "module/types.h"
#include "support/text.h"

#include <array>
#include <cctype>

namespace spirv_legal {
namespace {

constexpr std::size_t kLongestName = 32;

bool isPlain(std::string_view name) {
  return !name.empty() && name.size() <= kLongestName &&
         !std::isdigit(static_cast<unsigned char>(name[0])) &&
         std::ranges::all_of(name, [](unsigned char letter) {
           return letter == '_' || (letter < 0x80 && std::isalnum(letter));
         });
}

std::string scalarName(const ModuleView &module, Instruction type) {
  switch (type.op()) {
  case Op::TypeVoid: return "void";
  case Op::TypeBool: return "bool";
  case Op::TypeInt: return concat(isSignedInteger(type) ? "i" : "u", bitWidthOf(type));
  case Op::TypeFloat:
    return concat(module.traits(type.result()) & trait::kBFloat16 ? "bf" : "f", bitWidthOf(type));
  default: return {};
  }
}

} // namespace

Names::Names(const ModuleView &module, const std::unordered_set<Id> &wanted) : module_(module) {
  // Most ids fail this filter, which is much cheaper than the set.
  std::array<bool, 4096> mayBeWanted{};
  for (Id id : wanted)
    mayBeWanted[id % mayBeWanted.size()] = true;
  for (Instruction global : module.globals()) {
    const bool isLinkage = global.is(Op::Decorate) &&
                           op::Decorate{global}.decoration() == Decoration::LinkageAttributes;
    if (global.is(Op::TypeInt) || global.is(Op::TypeVoid))
      break;
    if (!isLinkage && !global.is(Op::Name) && !global.is(Op::ExtInstImport))
      continue;
    static_assert(op::Name::kTargetAt == op::Decorate::kTargetAt &&
                  op::Name::kTargetAt == op::ExtInstImport::kResultAt &&
                  op::Name::kNameAt == op::ExtInstImport::kNameAt);
    const Id named = op::Name{global}.target();
    if (mayBeWanted[named % mayBeWanted.size()] && wanted.contains(named))
      if (std::string_view &name = given_[named]; name.empty())
        name = isLinkage ? global.string(op::Decorate::kParametersAt) : op::Name{global}.name();
  }
  for (Instruction entryPoint : module.entryPoints())
    given_.try_emplace(op::EntryPoint{entryPoint}.entryPoint(), op::EntryPoint{entryPoint}.name());
}

std::string_view Names::given(Id id) const {
  auto found = given_.find(id);
  return found == given_.end() ? std::string_view() : found->second;
}

std::string Names::operator()(Id id) const {
  const Instruction definition = module_.definition(id);
  std::string name(given(id).substr(0, kLongestName + 1));
  if (definition.is(Op::ExtInstImport))
    std::ranges::replace(name, '.', '_');
  if (isPlain(name))
    return name;
  const bool isVector = definition.is(Op::TypeVector);
  name = scalarName(module_, isVector ? module_.definition(elementTypeOf(definition)) : definition);
  if (name.empty())
    return concat(id);
  return isVector ? concat("v", lanesOf(definition), name) : name;
}

} // namespace spirv_legal
