# Never sanitized, since it is also loaded into programs that are not.
fake_driver = shared_module('fake', 'icd.c', 'extensions.c',
                            'facts.c', 'faults.c', 'kernels.c', 'launches.c',
                            c_args: '-DPERSONALITIES="@0@"'.format(
                              meson.current_source_dir() / 'personalities'),
                            dependencies: [opencl.partial_dependency(compile_args: true),
                                           cc.find_library('dl', required: false),
                                           dependency('threads')],
                            override_options: ['b_sanitize=none'], gnu_symbol_visibility: 'hidden')
configure_file(input: 'fake.icd.in', output: 'fake.icd',
               configuration: {'LIBRARY': fake_driver.full_path()})
