// SPDX-License-Identifier: GPL-2.0
/*
 * /sys/kernel/debug/stackhog/. A file's whole text is made when it is opened,
 * with interrupts on, so reads of any size and at any pace see one snapshot.
 * An open file pins the module.
 */

#include <linux/debugfs.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "control.h"
#include "cpu.h"
#include "files.h"
#include "modules.h"
#include "records.h"
#include "report.h"
#include "settings.h"
#include "watermarks.h"

static struct dentry *folder;

static void show_hogs_up_to(struct sink *sink, unsigned int limit)
{
	struct table *hogs[NR_HOGS];
	unsigned int i, count;

	control_lock();
	records_settle();
	count = min(limit, records_hogs(hogs));
	report_table(sink, count ? hogs[0] : NULL);
	for (i = 1; i < count; i++) {
		sink_printf(sink, "\n");
		report_table(sink, hogs[i]);
	}
	control_unlock();
}

static void show_stack_trace(struct sink *sink)
{
	show_hogs_up_to(sink, 1);
}

static void show_hogs(struct sink *sink)
{
	show_hogs_up_to(sink, NR_HOGS);
}

static void show_irq_stack_trace(struct sink *sink)
{
	control_lock();
	records_settle();
	report_table(sink, records_table(IRQ_SLOT));
	control_unlock();
}

static void show_stats(struct sink *sink)
{
	static const char *const missed[NR_COUNTERS] = {
		[MISSED_NMI] = "nmi",
		[MISSED_OTHER_STACK] = "other_stack",
		[MISSED_RCU] = "rcu",
		[MISSED_IN_HOOK] = "in_hook",
	};
	unsigned int i;

	control_lock();
	sink_printf(sink, "captures %lu\n", cpus_count(CAPTURES));
	sink_printf(sink, "memory_bytes %zu\n",
		    compat_module_size(THIS_MODULE) + records_memory() + cpus_memory() +
		    modules_memory() + settings_memory());
	for (i = MISSED_NMI; i < NR_COUNTERS; i++)
		sink_printf(sink, "missed_%s %lu\n", missed[i], cpus_count(i));
	control_unlock();
}

static const struct view {
	const char *name;
	void (*show)(struct sink *sink);
} views[] = {
	{ "stack_trace", show_stack_trace },
	{ "irq_stack_trace", show_irq_stack_trace },
	{ "hogs", show_hogs },
	{ "watermarks", watermarks_list },
	{ "watermark_trace", watermarks_trace },
	{ "histogram", watermarks_histogram },
	{ "stats", show_stats },
};

struct opened {
	struct sink snapshot;
	const struct setting *setting;
	struct mutex lock;	/* covers the rest */
	char *held;		/* the start of a word that a write may have cut */
	bool written;		/* a value has been set */
	bool tried;		/* there was a write, even a bad one */
};

static void free_opened(struct opened *opened)
{
	kvfree(opened->snapshot.text);
	kfree(opened->held);
	kfree(opened);
}

static int open_file(struct file *file, const struct view *view, const struct setting *setting)
{
	int err = settings_permitted();
	struct opened *opened;

	if (err)
		return err;
	/* A load that fails frees the module, whatever is open. */
	if (READ_ONCE(THIS_MODULE->state) != MODULE_STATE_LIVE)
		return -ENODEV;
	opened = kzalloc(sizeof(*opened), GFP_KERNEL);
	if (!opened)
		return -ENOMEM;
	opened->setting = setting;
	mutex_init(&opened->lock);

	if (view)
		view->show(&opened->snapshot);
	else if (file->f_mode & FMODE_READ)
		setting_read(setting, &opened->snapshot);
	err = opened->snapshot.error;
	if (err) {
		free_opened(opened);
		return err;
	}
	/* An open that truncates and is followed by no write means "empty". */
	opened->tried = !(setting && setting->may_be_empty && (file->f_mode & FMODE_WRITE) &&
			  (file->f_flags & O_TRUNC));
	file->private_data = opened;
	return 0;
}

static int open_view(struct inode *inode, struct file *file)
{
	return file->f_mode & FMODE_WRITE ? -EACCES : open_file(file, inode->i_private, NULL);
}

static int open_setting(struct inode *inode, struct file *file)
{
	return open_file(file, NULL, inode->i_private);
}

static ssize_t read_file(struct file *file, char __user *to, size_t count, loff_t *position)
{
	struct opened *opened = file->private_data;

	return simple_read_from_buffer(to, count, position, opened->snapshot.text,
				       opened->snapshot.length);
}

/*
 * Each write is a whole value, and to the filter those after the first add. A
 * newline that follows on its own, as musl's stdio sends it, is not a value.
 */
static int apply(struct file *file, char *text)
{
	struct opened *opened = file->private_data;
	int err;

	if (opened->written && !*skip_spaces(text))
		return 0;
	err = setting_write(opened->setting, text, opened->written || (file->f_flags & O_APPEND));
	opened->written |= !err;
	return err;
}

/* stdio sends a long list in blocks, so a block's last word waits for its rest. */
static int apply_block(struct file *file, const char *block, bool may_be_cut)
{
	struct opened *opened = file->private_data;
	char *text = kasprintf(GFP_KERNEL, "%s%s", opened->held ?: "", block), *cut;
	int err = -ENOMEM;

	kfree(opened->held);
	opened->held = NULL;
	if (!text)
		return err;
	cut = text + strlen(text);
	while (may_be_cut && cut > text && !strchr(SEPARATORS, cut[-1]))
		cut--;
	/* What is too long to be a word is refused at once. */
	if (!*cut || strlen(cut) >= KSYM_NAME_LEN) {
		err = apply(file, text);
	} else {
		opened->held = kstrdup(cut, GFP_KERNEL);
		*cut = '\0';
		if (opened->held)
			err = apply(file, text);
	}
	if (err) {
		kfree(opened->held);
		opened->held = NULL;
	}
	kfree(text);
	return err;
}

static ssize_t write_file(struct file *file, const char __user *from, size_t count,
			  loff_t *position)
{
	struct opened *opened = file->private_data;
	const struct setting *setting = opened->setting;
	char *text;
	int err;

	if (!count && setting->may_be_empty)
		return 0;
	if (count > MAX_WRITE)
		text = ERR_PTR(refuse(-EINVAL, "%s: a write holds at most %d bytes", setting->name,
				      MAX_WRITE));
	else
		text = memdup_user_nul(from, count);

	/* Threads may share the file. */
	mutex_lock(&opened->lock);
	opened->tried = true;
	if (IS_ERR(text))
		err = PTR_ERR(text);
	else if (strlen(text) != count)
		err = refuse(-EINVAL, "%s: the value is not text", setting->name);
	else
		err = apply_block(file, text, setting->add && IS_ALIGNED(count, SZ_1K));
	mutex_unlock(&opened->lock);

	if (!IS_ERR(text))
		kfree(text);
	return err ?: count;
}

static int release_file(struct inode *inode, struct file *file)
{
	struct opened *opened = file->private_data;

	if (!opened->tried || opened->held)
		apply_block(file, "", false);
	free_opened(opened);
	return 0;
}

static const struct file_operations view_operations = {
	.owner = THIS_MODULE,
	.open = open_view,
	.read = read_file,
	.llseek = default_llseek,
	.release = release_file,
};

static const struct file_operations setting_operations = {
	.owner = THIS_MODULE,
	.open = open_setting,
	.read = read_file,
	.write = write_file,
	.llseek = default_llseek,
	.release = release_file,
};

/* The files are the whole point, so unlike most users of debugfs, check for errors. */
int files_create(void)
{
	const struct setting *const *setting;
	unsigned int i;
	int err = 0;

	folder = debugfs_create_dir(KBUILD_MODNAME, NULL);
	if (IS_ERR(folder))
		return refuse(PTR_ERR(folder), "debugfs is not available (debugfs=off?): %ld",
			      PTR_ERR(folder));

	for (i = 0; i < ARRAY_SIZE(views) && !err; i++)
		err = PTR_ERR_OR_ZERO(debugfs_create_file(views[i].name, 0400, folder,
							  (void *)&views[i], &view_operations));
	for (setting = settings; *setting && !err; setting++)
		err = PTR_ERR_OR_ZERO(debugfs_create_file((*setting)->name, 0600, folder,
							  (void *)*setting, &setting_operations));
	if (err) {
		files_remove();
		return refuse(err, "cannot make the files in debugfs: %d", err);
	}
	return 0;
}

void files_remove(void)
{
	debugfs_remove(folder);
}
