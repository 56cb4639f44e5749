#include "command/sweep/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "base/json.h"
#include "base/path.h"

static char *journal_path(uint64_t digest, clroof_error *error)
{
    g_autofree char *cache = path_of_cache(error);
    g_autofree char *folder = cache ? g_build_filename(cache, "sweeps", NULL) : NULL;
    return folder && folder_create(folder, error)
               ? g_strdup_printf("%s/%016" PRIx64 ".v1.jsonl", folder, digest)
               : NULL;
}

/* Returns the length of the part that is whole: a kill may have torn the last line. */
static size_t read_rows(const char *path, kernel_list *rows, struct arena *arena)
{
    g_autofree char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    size_t whole = 0;
    for (const char *end; text && (end = strchr(text + whole, '\n'));) {
        json_auto_t *line = json_loadb(text + whole, (size_t)(end - text) - whole, 0, NULL);
        const struct kernel_result *row = RECORD_READ(arena, kernel_result, line);
        if (!row || isnan(row->row.elapsed_s))
            break;
        LIST_ADD(arena, rows, *row);
        whole = (size_t)(end + 1 - text);
    }
    return whole;
}

static bool give_up(struct journal *journal, clroof_error *error)
{
    error_set(error, CLROOF_SYSTEM, "cannot write %s: %s", journal->path, strerror(errno));
    journal_close(journal, false);
    return false;
}

bool journal_open(struct journal *journal, uint64_t digest, kernel_list *rows, struct arena *arena,
                  clroof_error *error)
{
    journal->path = journal_path(digest, error);
    if (!journal->path)
        return fail(error, CLROOF_SYSTEM, "%s", error->message);
    journal->file = open(journal->path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (journal->file < 0)
        return give_up(journal, error);
    /* Some shared file systems have no locks; only a lock that is held is a reason to stop. */
    if (flock(journal->file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        journal_close(journal, false);
        return fail(error, CLROOF_INPUT,
                    "the same sweep is already running; wait for it, or split it with --shard K/N");
    }
    size_t whole = rows ? read_rows(journal->path, rows, arena) : 0;
    return ftruncate(journal->file, (off_t)whole) == 0 || give_up(journal, error);
}

bool journal_add(struct journal *journal, const struct kernel_result *row, clroof_error *error)
{
    if (!journal->path)
        return true;
    json_auto_t *json = RECORD_WRITE(kernel_result, row);
    g_autofree char *line = json_dumps(json, JSON_COMPACT);
    return (line && file_write_all(journal->file, line, strlen(line)) &&
            file_write_all(journal->file, "\n", 1)) ||
           give_up(journal, error);
}

void journal_close(struct journal *journal, bool finished)
{
    if (!journal->path)
        return;
    if (finished)
        unlink(journal->path);
    if (journal->file >= 0)
        close(journal->file);
    g_clear_pointer(&journal->path, g_free);
}
