#include "random_program.h"

#include "kernel.h"
#include "reference.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <random>
#include <regex>

namespace execution {
namespace {

constexpr unsigned kInputRows = 3;
constexpr Bits kSign = 0x8000;
constexpr Bits kInfinity = 0x7F80;
/// The bounds of each class, for bfloat16 and for half. No NaN signals, as LLVM may quiet one.
constexpr Bits kBounds[] = {0x0000, 0x0001, 0x007F, 0x0080, 0x03FF, 0x0400, 0x3C00,
                            0x3F80, 0x7BFF, 0x7C00, 0x7E00, 0x7F7F, 0x7F80, 0x7FC0};

/// An operand in IR, and what it holds at each place of a row.
struct Value {
  std::string text;
  std::vector<Bits> row;
};

/// IR that computes %r, as in Operation::code, and what that gives at a place of a row.
struct Formula {
  std::string code;
  std::function<Bits(unsigned)> at;
};

unsigned firstLaneOf(unsigned place) { return place - (place % kProgramLanes); }

class Generator {
public:
  explicit Generator(unsigned seed) : random_(seed) {}

  Program generate() && {
    body_ = "%item = call spir_func i64 @_Z13get_global_idj(i32 0)\n" +
            std::format("%place = mul i64 %item, {}\n", kProgramLanes);
    for (unsigned row = 0; row < kInputRows; ++row)
      addInput(row);

    std::vector<std::pair<Formula (Generator::*)(), unsigned>> plan;
    for (auto kind : {&Generator::arithmetic, &Generator::fusedMultiplyAdd, &Generator::sign,
                      &Generator::rounding, &Generator::extremum, &Generator::comparison,
                      &Generator::infinityTest, &Generator::classTest, &Generator::fromConstants,
                      &Generator::throughInteger, &Generator::throughFloat, &Generator::modf,
                      &Generator::branch, &Generator::acrossLanes})
      for (unsigned lanes : {1U, 1U, 1U, kProgramLanes, kProgramLanes})
        plan.emplace_back(kind, lanes);
    std::ranges::shuffle(plan, random_);
    for (auto [kind, lanes] : plan) {
      lanes_ = lanes;
      addStep((this->*kind)());
    }
    program_.ir = "define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {\n" +
                  body_ + "ret void\n}\ndeclare spir_func i64 @_Z13get_global_idj(i32)\n";
    return std::move(program_);
  }

private:
  unsigned below(std::size_t limit) { return random_() % limit; }

  Bits randomBits() {
    const Bits sign = below(2) ? kSign : 0;
    return sign | (below(3) ? 0x3D00 + below(0x700) : kBounds[below(std::size(kBounds))]);
  }

  Value constant() {
    std::vector<Bits> lanes(lanes_);
    Value value;
    for (Bits &bits : lanes) {
      bits = randomBits();
      value.text += std::format("{}0xR{:04X}",
                                lanes_ == 1          ? ""
                                : value.text.empty() ? "<bfloat "
                                                     : ", bfloat ",
                                bits);
    }
    value.text += lanes_ == 1 ? "" : ">";
    for (unsigned place = 0; place < kRowLength; ++place)
      value.row.push_back(lanes[place % lanes_]);
    return value;
  }

  std::vector<Value> &valuesOf(unsigned lanes) { return lanes == 1 ? scalars_ : vectors_; }

  /// Unlike a result's, even the sign of its NaNs is known.
  Value input() { return valuesOf(lanes_)[below(kInputRows)]; }

  Value variable(unsigned lanes) {
    const std::vector<Value> &values = valuesOf(lanes);
    return values[below(below(3) ? values.size() : kInputRows)];
  }

  Value operand() { return below(4) ? variable(lanes_) : constant(); }

  static std::string address(const std::string &name, const char *table, std::size_t row) {
    return std::format("{0}.row = getelementptr bfloat, ptr addrspace(1) %{1}, i64 {2}\n"
                       "{0}.at = getelementptr bfloat, ptr addrspace(1) {0}.row, i64 %place\n",
                       name, table, row * kRowLength);
  }

  void addInput(unsigned row) {
    std::vector<Bits> values(kRowLength);
    std::ranges::generate(values, [&] { return randomBits(); });
    program_.input.insert(program_.input.end(), values.begin(), values.end());
    for (unsigned lanes : {1U, kProgramLanes}) {
      const std::string name = std::format("%in{}x{}", row, lanes);
      body_ += address(name, "in", row) +
               withLanes(std::format("{0} = load $b, ptr addrspace(1) {0}.at\n", name), lanes);
      valuesOf(lanes).push_back({name, values});
    }
  }

  void addStep(const Formula &formula) {
    const std::size_t row = program_.steps.size();
    const std::string prefix = std::format("s{}.", row);
    // A formula's own values and labels have one letter.
    static const std::regex kLocal(R"((%|\n)([a-z])\b)");
    Step step{withLanes(std::regex_replace(formula.code, kLocal, "$1" + prefix + "$2"), lanes_),
              lanes_, std::vector<Bits>(kRowLength)};
    for (unsigned place = 0; place < kRowLength; place += kProgramLanes / lanes_)
      step.expected[place] = formula.at(place);
    const std::string name = "%" + prefix + "r";
    body_ += step.code + "\n" + address(name, "out", row) +
             withLanes(std::format("store $b {0}, ptr addrspace(1) {0}.at\n", name), lanes_);
    valuesOf(lanes_).push_back({name, step.expected});
    program_.steps.push_back(std::move(step));
  }

  /// Makes a bfloat of the truth value %t.
  Formula fromTruth(const Formula &test) {
    if (const unsigned form = below(3); form < 2)
      return {std::format("{}\n%r = {}itofp $? %t to $b", test.code, "us"[form]),
              [=](unsigned at) { return test.at(at) ? rounded(form ? -1 : 1) : 0; }};
    const Value a = operand(), b = operand();
    return {std::format("{}\n%r = select $? %t, $b {}, $b {}", test.code, a.text, b.text),
            [=](unsigned at) { return (test.at(at) ? a : b).row[at]; }};
  }

  struct Binary {
    const char *name;
    APFloat (*apply)(const APFloat &, const APFloat &);
  };

  static constexpr Binary kArithmetic[] = {
      {"fadd", [](const APFloat &a, const APFloat &b) { return a + b; }},
      {"fmul", [](const APFloat &a, const APFloat &b) { return a * b; }},
      {"fsub", [](const APFloat &a, const APFloat &b) { return a - b; }},
      {"fdiv", [](const APFloat &a, const APFloat &b) { return a / b; }}};

  Formula arithmetic() {
    const Binary op = kArithmetic[below(std::size(kArithmetic))];
    const Value a = operand(), b = operand();
    return {std::format("%r = {} $b {}, {}", op.name, a.text, b.text),
            [=](unsigned at) { return bitsOf(op.apply(bf(a.row[at]), bf(b.row[at]))); }};
  }

  Formula fusedMultiplyAdd() {
    const Value a = operand(), b = operand(), c = operand();
    return {std::format("%r = call $b @llvm.fma($b {}, $b {}, $b {})", a.text, b.text, c.text),
            [=](unsigned at) {
              APFloat value = bf(a.row[at]);
              value.fusedMultiplyAdd(bf(b.row[at]), bf(c.row[at]), kNearest);
              return bitsOf(value);
            }};
  }

  Formula sign() {
    const Value a = operand(), b = below(2) ? input() : constant();
    return {
        std::format("%m = call $b @llvm.copysign($b {}, $b {})\n%r = fneg $b %m", a.text, b.text),
        [=](unsigned at) { return (a.row[at] & ~kSign) | (~b.row[at] & kSign); }};
  }

  Formula rounding() {
    constexpr std::pair<const char *, double (*)(double)> kFunctions[] = {
        {"ceil", std::ceil}, {"floor", std::floor}, {"trunc", std::trunc},
        {"rint", std::rint}, {"round", std::round}, {"sqrt", std::sqrt}};
    const auto function = kFunctions[below(std::size(kFunctions))];
    const Value a = operand();
    return {std::format("%r = call $b @llvm.{}($b {})", function.first, a.text),
            [=](unsigned at) { return rounded(function.second(real(a.row[at]))); }};
  }

  /// minnum and maxnum may return either of two zeros, so this makes %r of %m by adding +0.
  static Formula withoutNegativeZero(const Formula &formula) {
    return {formula.code + "\n%r = fadd $b %m, zeroinitializer",
            [=](unsigned at) { return bitsOf(bf(formula.at(at)) + bf(0)); }};
  }

  Formula extremum() {
    constexpr Binary kExtrema[] = {{"minimum", llvm::minimum},
                                   {"maximum", llvm::maximum},
                                   {"minnum", llvm::minimumnum},
                                   {"maxnum", llvm::maximumnum}};
    const unsigned index = below(std::size(kExtrema));
    const Binary op = kExtrema[index];
    const bool ordersZeros = index < 2;
    const Value a = operand(), b = operand();
    const Formula formula{
        std::format("%{} = call $b @llvm.{}($b {}, $b {})", ordersZeros ? 'r' : 'm', op.name,
                    a.text, b.text),
        [=](unsigned at) { return bitsOf(op.apply(bf(a.row[at]), bf(b.row[at]))); }};
    return ordersZeros ? formula : withoutNegativeZero(formula);
  }

  Formula comparison() {
    const unsigned index = below(std::size(kPredicates));
    const Value a = operand(), b = operand();
    return fromTruth({std::format("%t = fcmp {} $b {}, {}", kPredicates[index], a.text, b.text),
                      [=](unsigned at) { return holds(index + 1, a.row[at], b.row[at]); }});
  }

  /// CodeGenPrepare turns most of these into class tests.
  Formula infinityTest() {
    const unsigned index = below(std::size(kPredicates));
    const Value a = variable(lanes_);
    return fromTruth(
        {std::format("%m = call $b @llvm.fabs($b {})\n%t = fcmp {} $b %m, splat (bfloat 0xR{:X})",
                     a.text, kPredicates[index], kInfinity),
         [=](unsigned at) { return holds(index + 1, a.row[at] & ~kSign, kInfinity); }});
  }

  Formula classTest() {
    const unsigned mask = (below(256) << 2) | (below(2) ? llvm::fcNan : llvm::fcNone);
    const Value a = operand();
    return fromTruth({std::format("%t = call $? @llvm.is.fpclass($b {}, i32 {})", a.text, mask),
                      [=](unsigned at) { return (bf(a.row[at]).classify() & mask) != 0; }});
  }

  /// Up to 24 bits, which a conversion through a 32-bit float rounds only once.
  Formula fromConstants() {
    const bool isSigned = below(2);
    const int left = static_cast<int>(below(2U << below(22))) * (isSigned && below(2) ? -1 : 1);
    const int right = static_cast<int>(below(2) * below(300));
    return {std::format("%k = add $i splat (i32 {}), splat (i32 {})\n%r = {}itofp $i {} to $b",
                        left, right, "us"[isSigned],
                        right ? "%k" : std::format("splat (i32 {})", left)),
            [=](unsigned) { return rounded(left + right); }};
  }

  Formula throughInteger() {
    const Value a = operand();
    return {std::format("%m = call $b @llvm.fabs($b {0})\n"
                        "%t = fcmp olt $b %m, splat (bfloat 32768.0)\n"
                        "%v = select $? %t, $b {0}, $b zeroinitializer\n%k = fptosi $b %v to $i\n"
                        "%n = mul $i %k, splat (i32 77)\n%r = sitofp $i %n to $b",
                        a.text),
            [=](unsigned at) {
              const double value = real(a.row[at]);
              return rounded(std::abs(value) < 32768 ? static_cast<int>(value) * 77 : 0);
            }};
  }

  /// The optimizer narrows this to bfloat arithmetic.
  Formula throughFloat() {
    const Binary op = kArithmetic[below(std::size(kArithmetic))];
    const Value a = operand(), b = operand();
    return {std::format("%a = fpext $b {} to $f\n%b = fpext $b {} to $f\n"
                        "%m = {} $f %a, %b\n%r = fptrunc $f %m to $b",
                        a.text, b.text, op.name),
            [=](unsigned at) {
              return bitsOf(converted(op.apply(converted(bf(a.row[at]), APFloat::IEEEsingle()),
                                               converted(bf(b.row[at]), APFloat::IEEEsingle())),
                                      APFloat::BFloat()));
            }};
  }

  Formula modf() {
    const unsigned part = below(2);
    const Value a = operand();
    return {
        std::format("%m = call {{$b, $b}} @llvm.modf($b {})\n%r = extractvalue {{$b, $b}} %m, {}",
                    a.text, part),
        [=](unsigned at) {
          double whole = 0;
          const double fraction = std::modf(real(a.row[at]), &whole);
          return rounded(part ? whole : fraction);
        }};
  }

  Formula branch() {
    const Value test = variable(1), a = operand(), b = operand();
    return {std::format("%t = fcmp olt bfloat {}, 1.0\nbr i1 %t, label %y, label %n\n"
                        "y:\nbr label %j\nn:\nbr label %j\nj:\n%r = phi $b [{}, %y], [{}, %n]",
                        test.text, a.text, b.text),
            [=](unsigned at) { return (real(test.row[firstLaneOf(at)]) < 1 ? a : b).row[at]; }};
  }

  Formula acrossLanes() { return lanes_ == 1 ? reduction() : shuffle(); }

  Formula reduction() {
    constexpr Binary kReductions[] = {kArithmetic[0],
                                      kArithmetic[1],
                                      {"fminimum", llvm::minimum},
                                      {"fmaximum", llvm::maximum},
                                      {"fmin", llvm::minimumnum},
                                      {"fmax", llvm::maximumnum}};
    const unsigned index = below(std::size(kReductions));
    const Binary op = kReductions[index];
    const bool hasStart = index < 2, ordersZeros = index < 4;
    const Value start = operand(), vector = variable(kProgramLanes);
    const Formula formula{
        std::format("%{} = call bfloat @llvm.vector.reduce.{}({}<{} x bfloat> {})",
                    ordersZeros ? 'r' : 'm', op.name, hasStart ? "bfloat " + start.text + ", " : "",
                    kProgramLanes, vector.text),
        [=](unsigned at) {
          APFloat value = bf((hasStart ? start : vector).row[at]);
          for (unsigned lane = hasStart ? 0 : 1; lane < kProgramLanes; ++lane)
            value = op.apply(value, bf(vector.row[at + lane]));
          return bitsOf(value);
        }};
    return ordersZeros ? formula : withoutNegativeZero(formula);
  }

  /// Rotates a vector, and puts a scalar into one lane.
  Formula shuffle() {
    const Value vector = operand(), scalar = variable(1);
    const unsigned lane = below(kProgramLanes);
    return {std::format("%v = shufflevector $b {}, $b poison, $i <i32 1, i32 2, i32 3, i32 0>\n"
                        "%r = insertelement $b %v, bfloat {}, i32 {}",
                        vector.text, scalar.text, lane),
            [=](unsigned at) {
              return at % kProgramLanes == lane
                         ? scalar.row[firstLaneOf(at)]
                         : vector.row[firstLaneOf(at) + ((at + 1) % kProgramLanes)];
            }};
  }

  std::mt19937 random_;
  Program program_;
  std::string body_;
  std::vector<Value> scalars_, vectors_;
  /// Of the step that is being made.
  unsigned lanes_ = 1;
};

} // namespace

Program randomProgram(unsigned seed) { return Generator(seed).generate(); }

} // namespace execution
