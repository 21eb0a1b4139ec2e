// The families of device rules.
DEVICE_FAMILY(kClockRules)
