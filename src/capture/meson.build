# These are loaded into other people's programs: no sanitizers, no libraries beyond the C one, and
# no exported names but those in the .map files.
capture_options = ['b_sanitize=none', 'b_coverage=false']
capture_deps = [opencl.partial_dependency(compile_args: true, includes: true), dependency('threads'),
                cc.find_library('dl', required: false)]
capture_hooks = static_library('hooks', 'allocations.c', 'commands.c', 'copying.c', 'extensions.c',
                               'kernels.c', 'layer.c', 'log.c', 'pointers.c', 'programs.c',
                               'queues.c', 'snapshots.c', 'transfers.c', '../base/demangle.c',
                               include_directories: private,
                               dependencies: capture_deps, c_args: '-fno-semantic-interposition',
                               override_options: capture_options, pic: true)
capture_libraries = {}
foreach name, source : {'layer': 'entry.c', 'preload': 'preload.c'}
  capture_libraries += {'clroof-' + name: {
    'sources': files(source),
    'link_whole': capture_hooks,
    'link_args': ['-Wl,--version-script=' + meson.current_source_dir() / name + '.map',
                  '-Wl,-z,nodelete'],
    'link_depends': files(name + '.map'),
    'include_directories': private,
    'dependencies': capture_deps,
    'override_options': capture_options,
  }}
endforeach
