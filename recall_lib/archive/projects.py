"""Work across archives: syncing every project, and joining a moved project to its past."""

import json
import shutil
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from recall_lib.archive import hook_metrics, index_versions, ownership
from recall_lib.archive.database import get_meta, open_archive, set_meta, transaction
from recall_lib.archive.sync import Progress, SyncResult, sync_files
from recall_lib.archive.writer import link_forks, next_revision
from recall_lib.errors import Notice, RecallError
from recall_lib.files import write_private
from recall_lib.project import Project, project_around
from recall_lib.settings import Settings
from recall_lib.transcripts.events import Event


class Claims(NamedTuple):
    by_project: dict[Project, list[str]]
    """Each project's session files in Claude Code's folder."""
    unclaimed: dict[str, list[str]]
    """The files of sessions that started in a folder that is gone and was never a known checkout, by that folder."""


def claims(settings: Settings, problems: list[Notice]) -> Claims:
    known = dict(_archived_projects(settings, problems))
    found = Claims({}, {})
    for cwd, files in sorted(ownership.starting_folders(settings.home, settings.claude_dir, problems).items()):
        owners = [project for project, checkouts in known.items() if ownership.belongs(cwd, project, checkouts)]
        around = project_around(Path(cwd)) if Path(cwd).is_absolute() else None
        if around and around.root.is_dir():
            # A plain folder is claimed by a project above it too; all of a repository's worktrees are one project.
            same = [project for project in found.by_project if project.main == around.main]
            above = [
                p for p in found.by_project if not p.git_dir and not around.git_dir and p.root in around.root.parents
            ]
            owners = list(dict.fromkeys((owners or same or [around]) + above))
        for owner in owners:
            found.by_project.setdefault(owner, []).extend(files)
        if not owners and cwd:
            found.unclaimed[cwd] = files
    return found


def sync_all(settings: Settings, problems: list[Notice], progress: Progress | None) -> dict[Project, SyncResult]:
    """Archive every session in Claude Code's folder. One whose folder is gone gets an archive under that path."""
    found = claims(settings, problems)
    homeless = {Project(Path(cwd), Path(cwd)): files for cwd, files in found.unclaimed.items()}
    results = {}
    for project, files in (found.by_project | homeless).items():
        own = replace(settings, project=project)
        try:
            with open_archive(own.archive_path) as db:
                ownership.remember_checkouts(db, project)
                index_versions.record_changed(db, own)
                results[project] = sync_files(
                    db, ownership.with_subagents(files, problems), own=True, progress=progress
                )
                hook_metrics.collect(db, own, problems)
        except RecallError as error:
            problems.append(Notice("archive_failed", str(error)))
    return results


def other_holders(settings: Settings, names: Collection[str]) -> list[Notice]:
    """A warning for each other archive that has one of these sessions."""
    notices = []
    for path in sorted(set(settings.home.glob("projects/*/archive.db")) - {settings.archive_path}):
        with suppress(RecallError), open_archive(path) as db:
            if any(name in names for (name,) in db.execute("SELECT session FROM transcripts")):
                project = get_meta(db, "project")
                notices.append(Notice("also_archived", f"{path} has it too. Forget it there with --project {project}."))
    return notices


def join_moved(db: sqlite3.Connection, settings: Settings, old_folder: Path) -> None:
    """Take over the archive of the project's old folder, and the sessions that started there."""
    old_root = old_folder.expanduser().resolve()
    old = replace(settings, project=Project(old_root, old_root))
    if old.folder == settings.folder:
        raise RecallError(f"{old_root} is this project. Name the folder that it was in before.")
    ownership.remember_checkouts(db, settings.project)
    if not old.archive_path.exists():
        started = ownership.starting_folders(settings.home, settings.claude_dir, [])
        if not any(Path(cwd).is_relative_to(old_root) for cwd in started if cwd):
            raise RecallError(
                f"{old_root} has no archive and no sessions. `recall doctor` lists folders that are gone."
            )
    else:
        with open_archive(old.archive_path):
            pass  # checks it, and brings it to our version
        db.execute("ATTACH ? AS old", (str(old.archive_path),))
        try:
            with transaction(db):
                _copy(db, str(old_root), str(settings.project.main))
        finally:
            db.execute("DETACH old")
        if old.brief_path.exists() and not settings.brief_path.exists():
            # It names the checkout that each active issue belongs to.
            before, after = (json.dumps(str(root)) for root in (old_root, settings.project.main))
            write_private(settings.brief_path, old.brief_path.read_text("utf-8").replace(before, after))
        if not old_root.exists():
            shutil.rmtree(old.folder)  # a copy left there would outlive `recall forget`
    ownership.remember_checkouts(db, old.project)


def _copy(db: sqlite3.Connection, old_root: str, new_root: str) -> None:
    for table in ("checkouts", "snapshots", "forgotten", "hook_metrics"):
        db.execute(f"INSERT OR IGNORE INTO main.{table} SELECT * FROM old.{table}")
    versions = db.execute("SELECT path, since, seen_at, text FROM old.index_versions").fetchall()
    moved = [
        (new_root + path[len(old_root) :] if path.startswith(old_root) else path, *rest) for path, *rest in versions
    ]
    merged = {*moved, *db.execute("SELECT path, since, seen_at, text FROM main.index_versions")}
    db.execute("DELETE FROM main.index_versions")
    db.executemany("INSERT INTO main.index_versions VALUES (NULL, ?, ?, ?, ?)", sorted(merged, key=lambda row: row[2]))
    facts = "session, agent, started_at, ended_at, cwd, branch, facts, skipped, bookmark, length"
    columns = ", ".join(("position", *Event._fields))
    wanted = (
        "SELECT id FROM old.transcripts WHERE session NOT IN (SELECT value FROM main.forgotten WHERE kind = 'session')"
    )
    joined = f"joined {old_root}"
    for (before,) in db.execute(f"{wanted} AND revision > ?", (get_meta(db, joined, 0),)).fetchall():
        newest = db.execute("SELECT coalesce(max(id), 0) FROM main.events").fetchone()[0]
        copy = f"INSERT INTO main.transcripts ({facts}, revision) SELECT {facts}, ? FROM old.transcripts WHERE id = ?"
        after = db.execute(copy, (next_revision(db), before)).lastrowid or 0
        copy = (
            f"INSERT INTO main.events (transcript, {columns}) SELECT ?, {columns} FROM old.events WHERE transcript = ?"
        )
        db.execute(copy, (after, before))
        # Where both archives have a file, the old reading is kept beside the new: it may hold what the file lost.
        db.execute(
            "INSERT INTO main.files SELECT path || CASE WHEN path IN (SELECT path FROM main.files) THEN '#' || ?1 "
            "ELSE '' END, ?1, own, size, modified_ns FROM old.files WHERE transcript = ?2",
            (after, before),
        )
        link_forks(db, after, newest)
    set_meta(db, joined, db.execute("SELECT coalesce(max(revision), 0) FROM old.transcripts").fetchone()[0])


def _archived_projects(settings: Settings, problems: list[Notice]) -> Iterator[tuple[Project, list[str]]]:
    for path in sorted(settings.home.glob("projects/*/archive.db")):
        try:
            with open_archive(path) as db:
                main, checkouts = get_meta(db, "project"), ownership.known_checkouts(db)
        except RecallError as error:
            problems.append(Notice("archive_failed", str(error)))
            continue
        if main and Path(main).is_dir() and (project := project_around(Path(main))).key == path.parent.name:
            yield project, checkouts
