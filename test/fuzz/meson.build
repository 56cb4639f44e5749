# Compiled with everything else so that they stay in step with it. run.sh links and runs them.
static_library('fuzz-targets', 'fuzz.c', 'fuzz_expr.c', 'fuzz_flags.c', 'fuzz_launch.c',
               'fuzz_log.c', 'fuzz_npy.c', 'fuzz_result.c', 'fuzz_sim.c', 'fuzz_source.c',
               'fuzz_spirv.c', 'fuzz_symbol.c', 'fuzz_t1.c', 'fuzz_target.c', 'mutate.c',
               dependencies: core_dep)
