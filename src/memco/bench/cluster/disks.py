"""SQLite's locks fail over a network file system, and on a cluster even a home folder is often on one."""

from pathlib import Path

import psutil

from memco.errors import InputError

_NETWORKED = {
    *("afpfs", "afs", "beegfs", "ceph", "cifs", "gpfs", "lustre", "nfs", "nfs4", "panfs", "smb3", "smbfs", "wekafs"),
    *("fuse.ceph-fuse", "fuse.gcsfuse", "fuse.glusterfs", "fuse.juicefs", "fuse.rclone", "fuse.s3fs", "fuse.sshfs"),
}


def require_local(path: Path, remedy: str) -> None:
    resolved = path.resolve()
    mounts = {Path(each.mountpoint): each.fstype for each in psutil.disk_partitions(all=True)}
    kind = next((mounts[folder] for folder in (resolved, *resolved.parents) if folder in mounts), "")
    if kind in _NETWORKED:
        raise InputError(f"{path} is on a network file system ({kind}), where SQLite is not safe. {remedy}")
