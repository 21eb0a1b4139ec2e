#include "operations.h"

#include "reference.h"

#include <llvm/ADT/APSInt.h>

#include <cmath>
#include <numbers>

namespace execution {
namespace {

using enum Accuracy;
using Table = std::vector<Operation>;

constexpr double kPi = std::numbers::pi;

int integer(Bits bits) { return static_cast<std::int32_t>(bits); }

/// SPV_KHR_bfloat16 has conversions pass through a 32-bit float.
Bits throughFloat(const APFloat &value) {
  return bitsOf(converted(converted(value, APFloat::IEEEsingle()), APFloat::BFloat()));
}

std::string callOf(const std::string &name, const std::string &signature) {
  std::string arguments;
  for (std::size_t i = 1; i < signature.size(); ++i)
    arguments += std::string(i > 1 ? ", $" : "$") + signature[i] + " %" + "abc"[i - 1];
  return "%r = call $" + signature.substr(0, 1) + " @ocl." + name + "(" + arguments + ")";
}

/// Takes a reference of one, two or three arguments.
template <typename Reference> auto padded(Reference reference) {
  return [reference](Bits a, Bits b, Bits c) -> Bits {
    if constexpr (std::is_invocable_v<Reference, Bits>)
      return reference(a);
    else if constexpr (std::is_invocable_v<Reference, Bits, Bits>)
      return reference(a, b);
    else
      return reference(a, b, c);
  };
}

void addCall(Table &table, const std::string &name, const std::string &signature, Accuracy accuracy,
             auto reference) {
  table.push_back({name, signature, callOf(name, signature), accuracy, padded(reference)});
}

void addArithmetic(Table &table) {
  auto binary = [&](const std::string &name, auto reference) {
    table.push_back({name, "bbb", "%r = " + name + " $b %a, %b", Exact, padded(reference)});
  };
  auto remainderOf = [](Bits a, Bits b) {
    APFloat value = bf(a);
    value.mod(bf(b));
    return bitsOf(value);
  };
  binary("fadd", [](Bits a, Bits b) { return bitsOf(bf(a) + bf(b)); });
  binary("fsub", [](Bits a, Bits b) { return bitsOf(bf(a) - bf(b)); });
  binary("fmul", [](Bits a, Bits b) { return bitsOf(bf(a) * bf(b)); });
  binary("fdiv", [](Bits a, Bits b) { return bitsOf(bf(a) / bf(b)); });
  binary("frem", remainderOf);
  addCall(table, "fmod", "bbb", Exact, remainderOf);
  addCall(table, "remainder", "bbb", Exact,
          [](Bits a, Bits b) { return rounded(std::remainder(real(a), real(b))); });
  table.push_back({"rounds_each_step", "bbbb", "%m = fmul $b %a, %b\n%r = fadd $b %m, %c", Exact,
                   [](Bits a, Bits b, Bits c) { return bitsOf((bf(a) * bf(b)) + bf(c)); }});
  addCall(table, "fma", "bbbb", Exact, [](Bits a, Bits b, Bits c) {
    APFloat value = bf(a);
    value.fusedMultiplyAdd(bf(b), bf(c), kNearest);
    return bitsOf(value);
  });
  addCall(table, "sqrt", "bb", Exact, [](Bits a) { return rounded(std::sqrt(real(a))); });
  addCall(table, "fdim", "bbb", Exact,
          [](Bits a, Bits b) { return rounded(std::fdim(real(a), real(b))); });
  addCall(table, "ldexp", "bbe", Exact,
          [](Bits a, Bits b) { return bitsOf(scalbn(bf(a), integer(b), kNearest)); });
}

void addComparisons(Table &table) {
  unsigned number = 0;
  for (const std::string predicate : kPredicates)
    table.push_back({"fcmp_" + predicate, "ibb",
                     "%t = fcmp " + predicate + " $b %a, %b\n%r = zext $? %t to $i", Exact,
                     padded([mask = ++number](Bits a, Bits b) { return holds(mask, a, b); })});
  for (unsigned mask : {1, 2, 3, 4, 8, 16, 32, 64, 128, 256, 512, 0x203, 0x1F8})
    table.push_back({"fpclass_" + std::to_string(mask), "ib",
                     "%t = call $? @llvm.is.fpclass($b %a, i32 " + std::to_string(mask) +
                         ")\n%r = zext $? %t to $i",
                     Exact, padded([mask](Bits a) { return (bf(a).classify() & mask) != 0; })});
  for (auto [name, test] : {std::pair("IsNan", &APFloat::isNaN),
                            {"IsInf", &APFloat::isInfinity},
                            {"IsFinite", &APFloat::isFinite},
                            {"IsNormal", &APFloat::isNormal},
                            {"SignBitSet", &APFloat::isNegative}})
    table.push_back({name, "ib",
                     std::string("%t = call $? @spirv.") + name + "($b %a)\n%r = zext $? %t to $i",
                     Exact, padded([test](Bits a) { return (bf(a).*test)(); })});
}

void addBitOperations(Table &table) {
  table.push_back({"fneg", "bb", "%r = fneg $b %a", SameBits,
                   padded([](Bits a) { return bitsOf(neg(bf(a))); })});
  addCall(table, "fabs", "bb", SameBits, [](Bits a) { return bitsOf(abs(bf(a))); });
  addCall(table, "copysign", "bbb", SameBits,
          [](Bits a, Bits b) { return bitsOf(APFloat::copySign(bf(a), bf(b))); });
  addCall(table, "bitselect", "bbbb", SameBits,
          [](Bits a, Bits b, Bits c) { return (a & ~c) | (b & c); });
  addCall(table, "nan", "bs", SameBits, [](Bits a) { return 0x7FC0 | (a & 0x3F); });
  addCall(table, "nextafter", "bbb", Exact, [](Bits a, Bits b) {
    APFloat value = bf(a);
    if (value.isNaN() || bf(b).isNaN() || value == bf(b))
      return value.isNaN() ? a : b;
    value.next(bf(b) < value);
    return bitsOf(value);
  });
  // Both the scalar and the vector form choose by a mask that is all ones or all zeros.
  table.push_back({"select", "bbbs",
                   "%t = icmp slt $s %c, zeroinitializer\n%m = sext $? %t to $s\n"
                   "%r = call $b @ocl.select($b %a, $b %b, $s %m)",
                   SameBits, [](Bits a, Bits b, Bits c) { return c & 0x8000 ? b : a; }});
}

void addRounding(Table &table) {
  for (auto [name, mode] : {std::pair("ceil", APFloat::rmTowardPositive),
                            {"floor", APFloat::rmTowardNegative},
                            {"trunc", APFloat::rmTowardZero},
                            {"rint", kNearest},
                            {"round", APFloat::rmNearestTiesToAway}})
    addCall(table, name, "bb", Exact, [mode](Bits a) {
      APFloat value = bf(a);
      value.roundToIntegral(mode);
      return bitsOf(value);
    });
  addCall(table, "fmin", "bbb", ExactValue,
          [](Bits a, Bits b) { return bitsOf(minimumnum(bf(a), bf(b))); });
  addCall(table, "fmax", "bbb", ExactValue,
          [](Bits a, Bits b) { return bitsOf(maximumnum(bf(a), bf(b))); });
  for (bool wantsLarger : {false, true})
    addCall(table, wantsLarger ? "maxmag" : "minmag", "bbb", ExactValue,
            [wantsLarger](Bits a, Bits b) {
              if (abs(bf(a)) < abs(bf(b)) || abs(bf(a)) > abs(bf(b)))
                return (abs(bf(a)) > abs(bf(b))) == wantsLarger ? a : b;
              return bitsOf(wantsLarger ? maximumnum(bf(a), bf(b)) : minimumnum(bf(a), bf(b)));
            });
  addCall(table, "step", "bbb", Exact,
          [](Bits a, Bits b) { return rounded(bf(b) < bf(a) ? 0 : 1); });
  addCall(table, "sign", "bb", Exact, [](Bits a) {
    return bf(a).isNaN() ? 0 : bf(a).isZero() ? a : rounded(std::copysign(1, real(a)));
  });
  addCall(table, "logb", "bb", Exact, [](Bits a) { return rounded(std::logb(real(a))); });
  // What ilogb gives for a zero or a NaN is the device's choice.
  table.push_back({"ilogb", "ib",
                   "%l = call $i @ocl.ilogb($b %a)\n%t = fcmp one $b %a, zeroinitializer\n"
                   "%r = select $? %t, $i %l, $i zeroinitializer",
                   Exact, padded([](Bits a) {
                     return bf(a).isNaN() || bf(a).isZero()
                                ? 0
                                : static_cast<std::uint32_t>(ilogb(bf(a)));
                   })});
}

/// The functions that give a second result through a pointer.
void addTwoResults(Table &table) {
  auto add = [&](const std::string &name, const std::string &second, Accuracy accuracy, auto first,
                 auto other) {
    const std::string call =
        "call $b @ocl." + name + "($b %a, ptr addrspace(1) " + (second == "b" ? "%p)" : "%q)");
    table.push_back({name, "bb", "%r = " + call, accuracy, padded(first)});
    table.push_back({name + "_second", second + "b",
                     "%x = " + call + "\n%r = load $" + second + ", ptr addrspace(1) " +
                         (second == "b" ? "%p" : "%q"),
                     accuracy, padded(other)});
  };
  add(
      "fract", "b", ExactValue,
      [](Bits a) -> Bits {
        if (!bf(a).isFinite())
          return bf(a).isNaN() ? a : 0;
        return std::min<Bits>(rounded(real(a) - std::floor(real(a))), 0x3F7F);
      },
      [](Bits a) { return rounded(std::floor(real(a))); });
  add(
      "modf", "b", Exact,
      [](Bits a) {
        double whole = 0;
        return rounded(std::modf(real(a), &whole));
      },
      [](Bits a) { return rounded(std::trunc(real(a))); });
  add(
      "sincos", "b", OneUlp, [](Bits a) { return rounded(std::sin(real(a))); },
      [](Bits a) { return rounded(std::cos(real(a))); });
  add(
      "frexp", "i", Exact,
      [](Bits a) {
        int exponent = 0;
        return bitsOf(frexp(bf(a), exponent, kNearest));
      },
      [](Bits a) {
        return bf(a).isFiniteNonZero() ? static_cast<std::uint32_t>(ilogb(bf(a)) + 1) : 0;
      });
}

void addConversions(Table &table) {
  auto add = [&](const std::string &op, const std::string &signature, auto reference) {
    table.push_back({op + "_" + signature, signature,
                     "%r = " + op + " $" + signature[1] + " %a to $" + signature[0], Exact,
                     padded(reference)});
  };
  const std::size_t first = table.size();
  add("fpext", "fb", [](Bits a) { return bitsOf(converted(bf(a), APFloat::IEEEsingle())); });
  add("fpext", "db", [](Bits a) { return bitsOf(converted(bf(a), APFloat::IEEEdouble())); });
  add("fptrunc", "bf",
      [](Bits a) { return throughFloat({APFloat::IEEEsingle(), llvm::APInt(32, a)}); });
  add("sitofp", "bs", [](Bits a) { return rounded(static_cast<std::int16_t>(a)); });
  add("sitofp", "bi",
      [](Bits a) { return throughFloat(APFloat(static_cast<double>(integer(a)))); });
  add("uitofp", "bi", [](Bits a) { return throughFloat(APFloat(static_cast<double>(a))); });
  table.push_back({"fptosi", "ib",
                   "%m = call $b @ocl.fabs($b %a)\n%t = fcmp olt $b %m, splat (bfloat 0xR4F00)\n"
                   "%s = select $? %t, $b %a, $b zeroinitializer\n%r = fptosi $b %s to $i",
                   Exact, padded([](Bits a) {
                     return std::abs(real(a)) < 0x1p31
                                ? static_cast<std::uint32_t>(static_cast<int>(real(a)))
                                : 0;
                   })});
  for (std::size_t i = first; i < table.size(); ++i)
    table[i].mostWidenedLanes = 1;

  // Decoration 39 is FPRoundingMode.
  for (auto [number, mode] : {std::pair("1", APFloat::rmTowardZero),
                              {"2", APFloat::rmTowardPositive},
                              {"3", APFloat::rmTowardNegative}})
    table.push_back(
        {.name = std::string("fptrunc_mode_") + number,
         .signature = "bf",
         .code = std::string("%r = fptrunc $f %a to $b, !spirv.Decorations !{!{i32 39, i32 ") +
                 number + "}}",
         .accuracy = Exact,
         .reference = padded([mode](Bits a) {
           return bitsOf(
               converted({APFloat::IEEEsingle(), llvm::APInt(32, a)}, APFloat::BFloat(), mode));
         }),
         .mostWidenedLanes = 0});
}

double sinPi(double x) {
  const double reduced = std::remainder(x, 2);
  return reduced == std::trunc(reduced) ? 0 : std::sin(reduced * kPi);
}

void addTranscendentals(Table &table) {
  using Function = double (*)(double);
  const std::pair<const char *, Function> unary[] = {
      {"acos", std::acos},
      {"acosh", std::acosh},
      {"asin", std::asin},
      {"asinh", std::asinh},
      {"atan", std::atan},
      {"atanh", std::atanh},
      {"cbrt", std::cbrt},
      {"cos", std::cos},
      {"cosh", std::cosh},
      {"erf", std::erf},
      {"erfc", std::erfc},
      {"exp", std::exp},
      {"exp2", std::exp2},
      {"expm1", std::expm1},
      {"log", std::log},
      {"log2", std::log2},
      {"log10", std::log10},
      {"log1p", std::log1p},
      {"sin", std::sin},
      {"sinh", std::sinh},
      {"tan", std::tan},
      {"tanh", std::tanh},
      {"tgamma", std::tgamma},
      {"sinpi", sinPi},
      {"cospi", [](double x) { return sinPi(std::remainder(x, 2) + 0.5); }},
      {"exp10", [](double x) { return std::pow(10, x); }},
      {"rsqrt", [](double x) { return 1 / std::sqrt(x); }},
      {"acospi", [](double x) { return std::acos(x) / kPi; }},
      {"asinpi", [](double x) { return std::asin(x) / kPi; }},
      {"atanpi", [](double x) { return std::atan(x) / kPi; }},
      {"degrees", [](double x) { return x * 180 / kPi; }},
      {"radians", [](double x) { return x * kPi / 180; }}};
  for (const auto &[name, function] : unary)
    addCall(table, name, "bb", OneUlp, [function](Bits a) { return rounded(function(real(a))); });
  // PoCL's own 32-bit lgamma overflows a little early, so this stops short of that.
  table.push_back({"lgamma", "bb",
                   "%t = fcmp ogt $b %a, splat (bfloat 0xR7C00)\n%s = select $? %t, $b "
                   "zeroinitializer, $b %a\n%r = call $b @ocl.lgamma($b %s)",
                   OneUlp, padded([](Bits a) {
                     return rounded(std::lgamma(real(a) > real(0x7C00) ? 0 : real(a)));
                   })});
  addCall(table, "atan2", "bbb", OneUlp,
          [](Bits a, Bits b) { return rounded(std::atan2(real(a), real(b))); });
  addCall(table, "hypot", "bbb", OneUlp,
          [](Bits a, Bits b) { return rounded(std::hypot(real(a), real(b))); });
  addCall(table, "pow", "bbb", OneUlp,
          [](Bits a, Bits b) { return rounded(std::pow(real(a), real(b))); });
  addCall(table, "pown", "bbe", OneUlp,
          [](Bits a, Bits b) { return rounded(std::pow(real(a), integer(b))); });
}

void addFormulas(Table &table) {
  const std::size_t first = table.size();
  addCall(table, "mad", "bbbb", OneUlp,
          [](Bits a, Bits b, Bits c) { return rounded((real(a) * real(b)) + real(c)); });
  addCall(table, "powr", "bbb", OneUlp,
          [](Bits a, Bits b) { return rounded(std::pow(real(a), real(b))); });
  addCall(table, "native_exp", "bb", OneUlp, [](Bits a) { return rounded(std::exp(real(a))); });
  addCall(table, "half_sqrt", "bb", OneUlp, [](Bits a) { return rounded(std::sqrt(real(a))); });
  table.push_back(
      {"mix", "bbb", "%r = call $b @ocl.mix($b %a, $b %b, $b splat (bfloat 0.25))", OneUlp,
       padded([](Bits a, Bits b) { return rounded((0.75 * real(a)) + (0.25 * real(b))); })});

  const std::string pair = "%u0 = insertelement <2 x bfloat> zeroinitializer, bfloat %a, i32 0\n"
                           "%u = insertelement <2 x bfloat> %u0, bfloat %b, i32 1\n";
  auto addOnPair = [&](const std::string &name, const std::string &code, auto reference) {
    table.push_back({name, "bbb", pair + code, OneUlp, padded(reference), true, true});
  };
  addOnPair("dot", "%r = call bfloat @spirv.Dot(<2 x bfloat> %u, <2 x bfloat> %u)",
            [](Bits a, Bits b) { return rounded((real(a) * real(a)) + (real(b) * real(b))); });
  addOnPair("length", "%r = call bfloat @ocl.length(<2 x bfloat> %u)",
            [](Bits a, Bits b) { return rounded(std::hypot(real(a), real(b))); });
  addOnPair("shuffle",
            "%v = call <2 x bfloat> @ocl.shuffle(<2 x bfloat> %u, <2 x i16> <i16 1, i16 0>)\n"
            "%r = extractelement <2 x bfloat> %v, i32 0",
            [](Bits /*a*/, Bits b) { return b; });
  // %p has room for four values, and the one before the vector must stay as it is.
  addOnPair(
      "vstoren_vloadn",
      "store bfloat %a, ptr addrspace(1) %p\n%o = getelementptr bfloat, ptr addrspace(1) %p, i64 "
      "1\n"
      "call void @ocl.vstoren(<2 x bfloat> %u, i64 0, ptr addrspace(1) %o)\n"
      "%v = call <3 x bfloat> @cl.vload3(i64 0, ptr addrspace(1) %p)\n"
      "%v0 = extractelement <3 x bfloat> %v, i32 0\n%v2 = extractelement <3 x bfloat> %v, i32 2\n"
      "%r = fdiv bfloat %v0, %v2",
      [](Bits a, Bits b) { return bitsOf(bf(a) / bf(b)); });
  for (std::size_t i = first; i < table.size(); ++i)
    table[i].needsTameInputs = true;
}

} // namespace

const std::vector<Operation> &operations() {
  static const Table kTable = [] {
    Table table;
    for (auto add : {addArithmetic, addComparisons, addBitOperations, addRounding, addTwoResults,
                     addConversions, addTranscendentals, addFormulas})
      add(table);
    return table;
  }();
  return kTable;
}

} // namespace execution
