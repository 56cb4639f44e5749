core_sources += files(
  'best.c',
  'journal.c',
  'merge.c',
  'reference.c',
  'rows.c',
  'runner.c',
  'screen.c',
  'search.c',
  'sweep.c',
)
