# SPDX-License-Identifier: GPL-2.0

KDIR ?= /lib/modules/$(shell uname -r)/build
STRIP := $(if $(LLVM),llvm-strip,$(CROSS_COMPILE)strip)

# A changed driver has the name of the old one, but kbuild cannot build two modules of one name.
# Its frame sizes are kept apart from those in the .su files for the same reason.
all:
	$(MAKE) -C $(KDIR) M=$(CURDIR) modules
	$(STRIP) --strip-unneeded --remove-section='.BTF*' -o stripped.ko stackhog_visitor.ko
	LC_ALL=C sed s/stackhog_gat2/stackhog_gate/g stackhog_gat2.ko >changed.ko
	[ ! -e changed.su ] || mv changed.su changed.sizes

clean:
	$(MAKE) -C $(KDIR) M=$(CURDIR) clean
	rm -f changed.sizes

.PHONY: all clean
