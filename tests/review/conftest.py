import re
import subprocess
import sys
import urllib.error
import urllib.request
from html import unescape
from urllib.parse import urlencode

import pytest

from tests.commands import ROOT
from tests.helpers import Course


class Server:
    def __init__(self, marks, start=(sys.executable, "-m", "autograder"), cwd=ROOT, env=None):
        self.process = subprocess.Popen(
            [*start, "review", marks],
            cwd=cwd,
            env=env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        said = self.process.stdout.readline()
        assert said.startswith("Open http://127.0.0.1:"), said
        self.address = said.split()[-1]

    def ask(self, page="", headers=None, address=None, **form):
        """The status and the page. With a form, it is a POST."""
        data = urlencode(form, doseq=True).encode() or None
        request = urllib.request.Request((address or self.address) + page, data, headers or {})
        try:
            with urllib.request.urlopen(request, timeout=60) as reply:
                return reply.status, reply.read().decode()
        except urllib.error.HTTPError as error:
            with error:
                return error.code, error.read().decode()

    def about(self, student, item):
        """What a form on that student's page would send."""
        found = re.findall(r"name=\"about\" value='(.*?)'", self.ask(f"student?id={student}")[1])
        return next(unescape(each) for each in found if f'"{item}"' in each)

    def set(self, student, item, value):
        """Returns the batch."""
        status, page = self.ask("decide", about=self.about(student, item), value=value, reason="Ok")
        assert status == 200, page
        return re.search(r'name="batch" value="(.*?)"', page)[1]

    def stop(self):
        self.process.terminate()
        said = self.process.communicate(timeout=120)[0]
        assert self.process.returncode == 0 and "Traceback" not in said, said


@pytest.fixture
def course(essay, tmp_path):
    return Course(essay, tmp_path)


@pytest.fixture
def serve(course):
    servers = []

    def start():
        servers.append(Server(course.marks))
        return servers[-1]

    yield start
    for server in servers:
        with server.process:
            server.process.kill()
