# SPDX-License-Identifier: GPL-2.0

KDIR ?= /lib/modules/$(shell uname -r)/build
STRIP := $(if $(LLVM),llvm-strip,$(CROSS_COMPILE)strip)

all:
	$(MAKE) -C $(KDIR) M=$(CURDIR) modules
	$(STRIP) --strip-unneeded --remove-section='.BTF*' -o stripped.ko stackhog_visitor.ko

clean:
	$(MAKE) -C $(KDIR) M=$(CURDIR) clean

.PHONY: all clean
