/* A user's program: it calls every function of the headers beside it, and sets the last field of
 * each struct where that can be seen to work. Run in a copy of this folder, it prints one fact from
 * each call. */
#include <clroof/clroof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static clroof_error error;

static void require(bool succeeded)
{
    if (!succeeded) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

/* Prints the value at `path`, and frees the result. */
static void show(clroof_result *result, const char *path)
{
    require(result != NULL);
    double number;
    if (clroof_result_number(result, path, &number))
        printf("%s: %.0f\n", path, number);
    else if (clroof_result_string(result, path))
        printf("%s: %s\n", path, clroof_result_string(result, path));
    else
        printf("%s: a list of %zu\n", path, clroof_result_count(result, path));
    clroof_result_free(result);
}

static clroof_result *load(const char *path)
{
    clroof_result *result = clroof_result_load(path, &error);
    require(result != NULL);
    return result;
}

static void count_step(void *context, const char *step)
{
    *(size_t *)context += strlen(step) > 0;
}

static void run_launches(void)
{
    size_t steps = 0;
    clroof_options options = {
        .no_timing = true, .model = "intel", .progress = count_step, .progress_context = &steps
    };
    clroof_launch *launch = clroof_launch_open("inputs/tiny.cl", &error);
    require(launch && clroof_launch_set(launch, "global", "64", &error));
    show(clroof_analyze(launch, &options, &error), "kernels.0.access.model");
    printf("progress: %s\n", steps ? "seen" : "none");
    show(clroof_verify(launch, "0", &(clroof_tolerance){ .exact = true }, &options, &error),
         "verify.identical");

    require(clroof_launch_set(launch, "param", "SAME=1,2,3", &error));
    clroof_sweep_options second_half = { .timing_only = true, .shard = 2, .shard_count = 2 };
    show(clroof_sweep(launch, &second_half, &options, &error), "kernels.0.params.SAME");
    clroof_launch_free(launch);
}

static void run_others(void)
{
    const clroof_options untimed = { .no_timing = true };
    show(clroof_devices(&error), "devices.0.name");
    show(clroof_roof(CLROOF_ROOF_FULL, NULL, &error), "roof.full");

    const char *const command[] = { "sh", "-c", "exit 7", NULL };
    clroof_profile_options traced = { .summary_only = true, .trace_file = "trace.json" };
    show(clroof_profile(command, &traced, &untimed, &error), "application.exit_status");

    clroof_lab_settings one_step = { .size = 4096, .steps = "float/halving", .no_analysis = true };
    show(clroof_labs(&error), "labs.0.name");
    show(clroof_lab_export("reduce", "exported", &error), "command");
    show(clroof_lab("reduce", &one_step, &untimed, &error), "kernels.0.status");
}

static void join_results(void)
{
    clroof_result *first = load("results/shard-1.json"), *second = load("results/shard-2.json");
    const clroof_result *const both[] = { first, second };
    const char *const labels[] = { "one", "two" };
    show(clroof_merge(both, 2, &error), "kernels");
    show(clroof_overlay(both, labels, 2, &error), "results.1.label");
    show(clroof_compare(first, first, &(clroof_compare_options){ .threshold = 0.5 }, &error),
         "compare.regressions");
    require(clroof_save_t4(first, "t4.json", &error));
    clroof_result_free(first);
    clroof_result_free(second);
}

static void show_whether(const char *what, char *text, const char *part)
{
    require(text != NULL);
    printf("%s: %s\n", what, strstr(text, part) ? "yes" : "no");
    free(text);
}

static void write_text(void)
{
    clroof_result *result = load("results/analyze-untimed.json");
    const clroof_style annotated = { .source = true };
    show_whether("source", clroof_render(result, CLROOF_TEXT, &annotated, &error), "barrier(");
    show_whether("page", clroof_render(result, CLROOF_HTML, NULL, &error), "<html");
    require(clroof_can_save("report.md", &error) && clroof_save(result, "report.md", NULL, &error));
    clroof_result_free(result);
    show_whether("lesson", clroof_explain("bank-conflict", &error), "bank");
    bool refused = !clroof_rule_exists("no-such-rule", &error) && error.status == CLROOF_INPUT;
    printf("bad input: %s\n", refused ? "refused" : "accepted");
}

int main(void)
{
    require(*clroof_version() != '\0');
    run_launches();
    run_others();
    join_results();
    write_text();
    return 0;
}
