// Every lowering, one a line, in the order of application.

// Types come late, so that the instructions that they can't rewrite are gone by then.
LOWERING(kBFloat16TypeLowering)
LOWERING(kBFloat16ArithmeticLowering)
