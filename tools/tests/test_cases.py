# SPDX-License-Identifier: GPL-2.0
"""JUnit XML and KTAP, as other people's parsers read them."""
import json

from driver import files, grown
from stand_in import Tracer

# Each of these prints {name: outcome} for the cases on its standard input.
JUNITPARSER = """
import json, sys, junitparser
(suite,) = junitparser.JUnitXml.fromstring(sys.stdin.buffer.read())
counts = suite.tests, suite.failures, suite.errors, suite.skipped
suite.update_statistics()
assert counts == (suite.tests, suite.failures, suite.errors, suite.skipped)
print(json.dumps({case.name: type(case.result[0]).__name__.lower()
                  if case.result else "ok" for case in suite}))
"""
TAP_PARSER = """
use TAP::Parser; use JSON::PP; local $/; my %found;
my $parser = TAP::Parser->new({tap => <STDIN>});
while (my $line = $parser->next) {
    next unless $line->is_test;
    my $name = $line->description;
    my $error = $name =~ s/ # ERROR$//;
    $name =~ s/\\\\x23/#/g;
    $found{$name} = $line->has_skip ? "skipped" : $line->is_ok ? "ok" :
                    $error ? "error" : "failure";
}
die $parser->parse_errors if $parser->parse_errors;
print encode_json(\\%found);
"""


class JUnit(Tracer):
    FORMAT = "junit"
    PARSER = ("/usr/bin/python3", "-c", JUNITPARSER)
    PROBE = ("/usr/bin/python3 -c 'import junitparser'", "python3-junitparser")

    def cases(self, command: str, *args: str, status: int) -> object:
        if self.call("sh", "-c", f"{self.PROBE[0]} || echo absent"):
            self.skipTest(f"{self.PROBE[1]} is not installed")
        return json.loads(self.call(*self.PARSER, stdin=self.stackhog(
            command, "--format", self.FORMAT, *args, status=status)))

    def test_budget(self) -> None:
        self.show(**files())
        expected = {"tracer": "ok", "command": "ok", "task stack": "failure",
                    "drv_ioctl [drv]": "failure", "drv_read [drv]": "ok",
                    "drv_show [drv]": "ok"}
        self.assertEqual(self.cases("run", "--paths=:mod:drv", "--budget=1000",
                                    "-o", "out", "echo", "ok 9", status=1),
                         expected)
        self.assertEqual(self.cases("report", "--budget=1000", "out",
                                    status=1), expected)

    def test_blind_run_of_a_failing_command(self) -> None:
        self.show(patterns="through absent f\n")
        self.assertEqual(
            self.cases("run", "--through=f", "false", status=3),
            {"tracer": "error", "command": "error", "task stack": "ok"})

    def test_diff(self) -> None:
        self.save("old", "--paths=:mod:drv", **files())
        self.save("new", "--paths=:mod:drv",
                  **files(leaf=[], shallow=grown("shallow", 1, 600)))
        self.assertEqual(
            self.cases("diff", "--tolerance=256", "old", "new", status=1),
            {"tracer": "ok", "drv_ioctl [drv]": "ok",
             "drv_read [drv]": "failure", "drv_show [drv]": "skipped"})

    def test_names_stay_text(self) -> None:
        name = "<a&\"b> # TODO c"
        saved = self.save("run", "--paths=:mod:drv", **files())
        saved["paths"][0]["from"] = name
        self.write("run", json.dumps(saved))
        found = self.cases("report", "--budget=1000", "run", status=1)
        assert isinstance(found, dict)
        self.assertEqual(found[f"{name} [drv]"], "failure")


class Ktap(JUnit):
    FORMAT = "ktap"
    PARSER = ("perl", "-e", TAP_PARSER)
    PROBE = ("perl -MTAP::Parser -e 1", "perl")
