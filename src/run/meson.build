core_sources += files(
  'arguments.c',
  'bounds.c',
  'counting.c',
  'difference.c',
  'failure.c',
  'foresee.c',
  'outputs.c',
  'run.c',
  'slices.c',
  'spirv.c',
  'variant.c',
)
