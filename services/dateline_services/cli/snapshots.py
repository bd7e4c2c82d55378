"""The one setting that updaters, resolvers and the console must share."""

import platformdirs

from dateline_services.cli.settings import setting

snapshots_setting = setting(
    "--snapshots",
    default=lambda: str(platformdirs.user_data_path("dateline") / "network"),
    show_default="in the user's data folder",
    metavar="DIR|URL",
    help="Where updaters keep the network and resolvers start from: a folder, or a URL such as s3://bucket/network.",
)
