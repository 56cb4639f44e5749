check = dependency('check', required: get_option('tests'))
if not check.found()
  subdir_done()
endif

subdir('fake')
subdir('fuzz')

# Unit tests look for the helper programs beside themselves.
foreach helper : ['clroof-device', 'clroof-rewrite', 'clroof-revise']
  run_command('ln', '-sf', '..' / helper, meson.current_build_dir(), check: true)
endforeach
folders = ['-DFAKE_VENDORS="@0@"'.format(meson.current_build_dir() / 'fake'),
           '-DTEST_SOURCES="@0@"'.format(meson.current_source_dir())]

unit_main = static_library('unit-main', 'unit/main.c', dependencies: check)
unit_tests = [
  'test_base',
  'test_build_log',
  'test_caches',
  'test_cancel',
  'test_ceilings',
  'test_compilers',
  'test_curves',
  'test_device',
  'test_difference',
  'test_expr',
  'test_file',
  'test_gain',
  'test_headroom',
  'test_lab',
  'test_launch',
  'test_lowerings',
  'test_memory',
  'test_mend',
  'test_next',
  'test_plan',
  'test_probes',
  'test_profile',
  'test_program',
  'test_python',
  'test_replay',
  'test_report',
  'test_request',
  'test_result',
  'test_roof_store',
  'test_roofline',
  'test_rules',
  'test_schema',
  'test_search',
  'test_selftest',
  'test_units',
  'test_verdict',
]
if libclang.found()
  unit_tests += 'test_revise'
endif
foreach name : unit_tests
  test(name, executable(name, 'unit' / name + '.c', c_args: folders,
                        link_with: unit_main, dependencies: [core_dep, check]),
       suite: 'unit', timeout: 120)
endforeach
