/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPLE_LIBRARY_H
#define SAMPLE_LIBRARY_H

int sample_descend(unsigned int levels);

#endif
