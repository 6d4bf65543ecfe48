// SPDX-License-Identifier: GPL-2.0
/*
 * Turn the writes to one open file into changes of its setting. Each write is a
 * whole value, except that those after the first add to a list, and that stdio may
 * cut a long list in the middle of a word.
 *
 * Context: process, without the mutex.
 */

#include <linux/fs.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "base/lock.h"
#include "ui/writes.h"

void writer_open(struct writer *writer, const struct setting *setting, const struct file *file)
{
	mutex_init(&writer->lock);
	writer->setting = setting;
	writer->add = file->f_flags & O_APPEND;
	writer->empties = setting->may_be_empty && (file->f_mode & FMODE_WRITE) &&
			  (file->f_flags & O_TRUNC);
}

static int apply(struct writer *writer, char *text)
{
	int err;

	/* A newline that follows on its own, as musl's stdio sends it, is not a value. */
	if (writer->written && !*skip_spaces(text))
		return 0;
	err = setting_write(writer->setting, text, writer->add || writer->written);
	writer->written |= !err;
	return err;
}

/* Whether @text has a GLOB:mod:NAME, whose glob need not match anything yet. */
static bool has_glob_in_module(const char *text)
{
	const char *colon;

	for (colon = text; (colon = strstr(colon, ":mod:")); colon++)
		if (colon > text && !strchr(SEPARATORS, colon[-1]))
			return true;
	return false;
}

/*
 * Hold back the last word of @text until the rest of it comes. Shells ignore an error
 * from close(), so a word that no more text is likely to mend is refused now.
 */
static int hold_last_word(struct writer *writer, char *text)
{
	char *word = text + strlen(text);
	int err = 0;

	while (word > text && !strchr(SEPARATORS, word[-1]))
		word--;
	if (!*word || strlen(word) >= KSYM_NAME_LEN)
		return 0;
	if (!strpbrk(word, ":[") && !has_glob_in_module(text))
		err = setting_check_word_start(writer->setting, word);
	if (err)
		return err;
	writer->held = kstrdup(word, GFP_KERNEL);
	*word = '\0';
	return writer->held ? 0 : -ENOMEM;
}

static void drop_held(struct writer *writer)
{
	kfree(writer->held);
	writer->held = NULL;
}

static int apply_block(struct writer *writer, const char *block, bool may_be_cut)
{
	char *text = kasprintf(GFP_KERNEL, "%s%s", writer->held ?: "", block);
	int err;

	lockdep_assert_held(&writer->lock);
	drop_held(writer);
	if (!text)
		return -ENOMEM;
	err = may_be_cut ? hold_last_word(writer, text) : 0;
	err = err ?: apply(writer, text);
	if (err)
		drop_held(writer);
	kfree(text);
	return err;
}

ssize_t writer_write(struct writer *writer, const char __user *from, size_t count)
{
	const struct setting *setting = writer->setting;
	char *text;
	int err;

	if (!count && setting->may_be_empty)
		return 0;
	if (count > MAX_WRITE)
		text = ERR_PTR(refuse(-EINVAL, "%s: a write holds at most %d bytes", setting->name,
				      MAX_WRITE));
	else
		text = memdup_user_nul(from, count);

	mutex_lock(&writer->lock);
	writer->empties = false;
	if (IS_ERR(text))
		err = PTR_ERR(text);
	else if (strlen(text) != count)
		err = refuse(-EINVAL, "%s: the value is not text", setting->name);
	else
		/* Every stdio's buffer is a multiple of this. */
		err = apply_block(writer, text, setting->add && IS_ALIGNED(count, SZ_1K));
	mutex_unlock(&writer->lock);

	if (!IS_ERR(text))
		kfree(text);
	return err ?: count;
}

/* No more of a held word is coming. The result is that of close(). */
int writer_flush(struct writer *writer)
{
	int err;

	mutex_lock(&writer->lock);
	err = writer->held ? apply_block(writer, "", false) : 0;
	mutex_unlock(&writer->lock);
	return err;
}

/* This cannot be done in a flush, since a shell closes one descriptor before it writes. */
void writer_close(struct writer *writer)
{
	char nothing[] = "";

	writer_flush(writer);
	if (writer->empties)
		apply(writer, nothing);
}
