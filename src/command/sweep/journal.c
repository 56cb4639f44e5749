#include "command/sweep/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

static char *journal_path(uint64_t digest, clroof_error *error)
{
    char *cache = path_of_cache(error), *path = NULL;
    char *folder = cache ? path_join(cache, "sweeps") : NULL;
    if (folder && folder_create(folder, error))
        path = string_printf("%s/%016" PRIx64 ".v1.jsonl", folder, digest);
    free(folder);
    free(cache);
    return path;
}

/* Returns the length of the part that is whole: a kill may have torn the last line. */
static size_t read_rows(const char *path, json_t *rows)
{
    clroof_error ignored;
    char *text = file_read(path, SIZE_MAX - 1, NULL, &ignored);
    size_t whole = 0;
    for (const char *end; text && (end = strchr(text + whole, '\n'));) {
        json_t *row = json_loadb(text + whole, (size_t)(end - text) - whole, 0, NULL);
        if (!json_is_integer(get(row, "index"))) {
            json_decref(row);
            break;
        }
        json_array_append_new(rows, row);
        whole = (size_t)(end + 1 - text);
    }
    free(text);
    return whole;
}

static bool give_up(struct journal *journal, clroof_error *error)
{
    error_set(error, CLROOF_SYSTEM, "cannot write %s: %s", journal->path, strerror(errno));
    journal_close(journal, false);
    return false;
}

bool journal_open(struct journal *journal, uint64_t digest, bool fresh, json_t *rows,
                  clroof_error *error)
{
    fail_memory(error);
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
    size_t whole = fresh ? 0 : read_rows(journal->path, rows);
    return ftruncate(journal->file, (off_t)whole) == 0 || give_up(journal, error);
}

bool journal_add(struct journal *journal, const json_t *row, clroof_error *error)
{
    if (!journal->path)
        return true;
    char *line = json_dumps(row, JSON_COMPACT);
    bool saved = line && file_write_all(journal->file, line, strlen(line)) &&
                 file_write_all(journal->file, "\n", 1);
    if (!saved)
        give_up(journal, error);
    free(line);
    return saved;
}

void journal_close(struct journal *journal, bool finished)
{
    if (!journal->path)
        return;
    if (finished)
        unlink(journal->path);
    if (journal->file >= 0)
        close(journal->file);
    free(journal->path);
    journal->path = NULL;
}
