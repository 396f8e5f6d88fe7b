import sys

from asdscreen.web.work._worker import serve_requests

serve_requests(private_folder=sys.argv[1], imports_ahead=sys.argv[2:] == ["ahead"])
