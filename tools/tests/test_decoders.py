# SPDX-License-Identifier: GPL-2.0
"""The instruction decoders, on code that only a running kernel has.

What compilers write is checked against their own figures, in test_frames.py
and by `make frames`.
"""
import os
import platform
import random
import re
import shlex
import struct
import subprocess
import tempfile
from pathlib import Path

from helpers import DATA, ROOT, Case

UNREADABLE, DYNAMIC = -1, -2
ISAS = ["x86_64", "arm64", "riscv64", "ppc64le", "armhf", "microblaze",
        "i386", "s390x"]


def words(*values):
    return struct.pack(f"<{len(values)}I", *values)


class Decoders(Case):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="stackhog-test-")
        cls.addClassCleanup(folder.cleanup)
        cls.probe = Path(folder.name, "probe")
        arch = ROOT / "arch"
        subprocess.run(
            [*shlex.split(os.environ.get("CC", "cc")), f"-I{arch}",
             "-fsanitize=undefined", "-fno-sanitize-recover=all",
             "-o", cls.probe, DATA / "decode_probe.c",
             *arch.glob("decode/*.c"), *arch.glob("*/decode.c")], check=True)

    def ask(self, isa, question, code, *numbers, after=b""):
        code = bytes.fromhex(code) if isinstance(code, str) else code
        return int(self.call(self.probe, isa, question, len(code), *numbers,
                             stdin=code + after))

    def test_x86_lengths_equal_those_of_objdump(self):
        if platform.machine() != "x86_64":
            self.skipTest("this needs an x86-64 C library to read")
        self.require("objdump")
        libc = re.search(r"/\S*/libc\.so\S*",
                         Path("/proc/self/maps").read_text())[0]
        self.call("objcopy", "-Obinary", "-j.text", libc, "text")
        # The end has the string functions, with their VEX and EVEX forms.
        listing = self.call("objdump", "-Dz", "-bbinary", "-mi386:x86-64",
                            "--no-show-raw-insn", "text")
        starts = set(map(int, self.call(
            self.probe, "x86_64", "lengths",
            stdin=(self.tmp / "text").read_bytes()).split()))
        wanted, previous = set(), ""
        for address, name in re.findall(r"(?m)^ *(\w+):\t(\S+)", listing):
            # We take pushf and its pop for one instruction.
            if not previous.startswith("pushf") and name[:4] != "popf":
                wanted.add(int(address, 16))
            previous = name
        self.assertGreater(len(wanted), 100000)
        self.assertEqual(sorted(wanted - starts)[:5], [])
        # objdump takes fwait for a prefix.
        code = (self.tmp / "text").read_bytes()
        self.assertEqual([at for at in starts - wanted
                          if code[at - 1] != 0x9b][:5], [])

    def test_x86_patched_code(self):
        # push %rbx; sub $0x20,%rsp; ...; add $0x20,%rsp; pop %rbx
        enter, leave, size = "53 4883ec20", "4883c420 5b", 8 + 8 + 0x20
        for what, body, ending in (
                ("a return thunk", "", "e9 00100000"),
                ("a return in its place", "", "c3 cccccccc"),
                ("a retpoline or ITS thunk", "2e e8 00100000", "c3 cc"),
                ("a call in its place", "0faee8 41ffd3", "c3 cc"),
                ("an indirect tail call", "", "ffe0 cc 6690"),
                ("flags read in place of a call", "9c 58 0f1f4000", "c3"),
                ("flags written", "57 9d", "c3"),
                ("a warning", "0f0b", "c3"),
                ("a static key that is on", "eb02 31c0", "c3")):
            with self.subTest(what):
                self.assertEqual(self.ask(
                    "x86_64", "size",
                    f"660f1f00 0f1f440000 {enter} {body} {leave} {ending}"),
                    size)

    def test_x86_size_at_an_instruction(self):
        # push %rbx; push $1; call; pop %rax; call; pop %rbx; ret
        code = "53 6a01 e800100000 58 e800100000 5b c3"
        self.assertEqual([self.ask("x86_64", "at", code, offset)
                          for offset in (0, 1, 7, 13, 15, 16)],
                         [8, 16, 24, 16, 8, UNREADABLE])

    def test_a_probe_hides_the_size(self):
        for isa, code in (("x86_64", "53 cc83ec20 4883c420 5b c3"),
                          ("arm64", words(0xd4200080, 0xd65f03c0)),
                          ("ppc64le", words(0x7fe00008, 0x4e800020)),
                          ("armhf", words(0xe7f001f8, 0xe12fff1e)),
                          ("s390x", "0002 0707 07fe")):
            self.assertEqual(self.ask(isa, "size", code), UNREADABLE, isa)

    def test_code_that_makes_no_sense(self):
        for code in "5b c3", "06", "4881ec00":
            self.assertEqual(self.ask("x86_64", "size", code), UNREADABLE)

    def test_a_loop_that_pushes(self):
        self.assertEqual(self.ask("x86_64", "size", "50 ffc9 75fb c3"),
                         DYNAMIC)

    def test_microblaze(self):
        # addik r1,r1,-40; swi r15,r1,0; ...; rtsd r15,8; addik r1,r1,40
        enter, leave = (0x3021ffd8, 0xf9e10000), (0xb60f0008, 0x30210028)
        self.assertEqual(self.ask("microblaze", "size", words(*enter, *leave)),
                         40)
        # rsubk r1,r5,r1
        self.assertEqual(self.ask("microblaze", "size",
                                  words(*enter, 0x14250800, *leave)), DYNAMIC)

    def test_i386(self):
        # push %ebp; mov %esp,%ebp; sub $0x20,%esp; ...; leave; ret
        for what, body in (("inc, where x86-64 has a prefix", "48 83ec04"),
                           ("a four-byte address", "a1 50505050 50"),
                           ("a far call", "9a 505050505050 50")):
            self.assertEqual(
                self.ask("i386", "size", f"55 89e5 83ec20 {body} c9 c3"),
                4 + 4 + 0x20 + 4, what)

    def test_s390x_size_at_an_instruction(self):
        # stmg; lay %r15,-200(%r15); brasl %r14; lmg; br %r14
        body = "ebeff0880024 e3f0ff38ff71 c0e500001000 ebeff1500004 07fe"
        for site in "c00400000000", "c0f400100000", "c00500100000":
            self.assertEqual([self.ask("s390x", "at", site + body, offset)
                              for offset in (0, 18, 24, 30)],
                             [0, 200, 200, 0], site)

    def test_s390x_back_chain_that_is_not_yet_stored(self):
        # lgr %r14,%r15; lay %r15,-200(%r15); lgr %r2,%r3; stg %r14,152(%r15)
        code = "b90400ef e3f0ff38ff71 b9040023 e3e0f0980024 07fe"
        self.assertEqual([self.ask("s390x", "chain", code, offset)
                          for offset in (0, 4, 10, 14, 20)],
                         [-1, -1, 14, 14, -1])

    def test_tail_calls(self):
        endbr, toc = bytes.fromhex("f30f1efa"), words(0x3c4c0000, 0x38420000)
        for isa, code, callee, jumps in (
                ("x86_64", "31c0 e900000000", b"\x90", True),
                ("x86_64", "31c0 7400", b"\x90", True),
                ("x86_64", "31c0 e904000000", endbr, True),
                ("x86_64", "31c0 e904000000", 4 * b"\x90", False),
                ("x86_64", "31c0 e800000000", b"\x90", False),
                # The bytes of a jump, inside a movabs.
                ("x86_64", "48b8 909090e900000000", b"\x90", False),
                ("ppc64le", words(0x48000004), toc, True),
                ("ppc64le", words(0x4800000c), toc, True),
                ("ppc64le", words(0x4800000c), bytes(8), False),
                ("ppc64le", words(0x4800000d), toc, False),
                # auipc t1,0; jr 8(t1)
                ("riscv64", words(0x00000317, 0x00830067), bytes(4), True)):
            code = bytes.fromhex(code) if isinstance(code, str) else code
            self.assertEqual(self.ask(isa, "jumps", code, len(code),
                                      after=callee), jumps, (isa, code))

    def test_noise_does_no_harm(self):
        noise = random.Random(1)
        for isa in ISAS:
            self.call(self.probe, isa, "lengths",
                      stdin=noise.randbytes(1 << 18))
            for _ in range(20):
                self.assertGreaterEqual(
                    self.ask(isa, "size", noise.randbytes(400)), DYNAMIC)
