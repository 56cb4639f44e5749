core_sources += files(
  'hazards.c',
  'verify.c',
)
