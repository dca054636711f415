"""Run as a program: answer calls, one JSON line in and one out."""

import json
import sys

from tilework.runtime.child import die_with_parent
from tilework.web.calls import answer

if __name__ == "__main__":
    die_with_parent()
    for line in sys.stdin:
        print(json.dumps(answer(*json.loads(line))), flush=True)
