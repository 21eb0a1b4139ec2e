// Every lowering, one a line, in the order of application.

// Hints go first, so that no other lowering has to carry them along.
LOWERING(kHintLowering)
LOWERING(kDebugPrintfLowering)
LOWERING(kNonSemanticLowering)

// Instructions.
LOWERING(kIntegerDotProductLowering)
LOWERING(kBitInstructionLowering)
LOWERING(kTernaryFunctionLowering)
LOWERING(kSubgroupRotateLowering)
LOWERING(kFmaLowering)

// Atomics.
LOWERING(kFloatAtomicsLowering)
LOWERING(kDoubleAtomicsLowering)

// Conversions, and floats that can only be converted.
LOWERING(kBFloat16ConversionLowering)
LOWERING(kTf32RoundingLowering)
LOWERING(kFloat8Lowering)

// Types come late, so that the instructions that they can't rewrite are gone by then.
LOWERING(kBFloat16TypeLowering)
LOWERING(kBFloat16ArithmeticLowering)
LOWERING(kKernelHalfLowering)

// Small types that the target can only store.
LOWERING(kOddWidthLowering)
LOWERING(kSmallArithmeticLowering)

// Fast-math flags stay until here, since they let the others write faster code.
LOWERING(kFastMathLowering)

// The version comes last, since the others may write what it has to lower.
LOWERING(kLocalSizeLowering)
LOWERING(kVersionLowering)
LOWERING(kTerminateInvocationLowering)
LOWERING(kBufferBlockLowering)
