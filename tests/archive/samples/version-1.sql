-- An archive of format 1, made from invented sessions. Never edit it: later versions must open it as it is.
PRAGMA application_id = 1380142156;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE checkouts (path TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO "checkouts" VALUES('/home/dev/app');
CREATE TABLE events (
            id INTEGER PRIMARY KEY,
            transcript INTEGER NOT NULL,
            position INTEGER NOT NULL,
            key INTEGER NOT NULL,
            record INTEGER,
            kind TEXT NOT NULL,
            line INTEGER NOT NULL,
            at INTEGER,
            agent TEXT NOT NULL,
            cwd TEXT NOT NULL,
            name TEXT NOT NULL,
            ref TEXT NOT NULL,
            reply INTEGER,
            size INTEGER NOT NULL,
            tokens INTEGER,
            text TEXT NOT NULL,
            data TEXT NOT NULL,
            access TEXT NOT NULL
        );
INSERT INTO "events" VALUES(1,1,0,1934527783531399382,-8949918204012898259,'prompt',1,1772442000000,'','/home/dev/app','','',NULL,10,NULL,'stale keys','','');
INSERT INTO "events" VALUES(2,1,1,-4488181617851205016,-9059236293253148232,'call',2,1772442005000,'','/home/dev/app','Bash','toolu_a_3',-3940795074938237786,21,NULL,'','{"command":"ls docs"}','[["search","/home/dev/app/docs","shell"],["search_from","/home/dev/app","shell"]]');
INSERT INTO "events" VALUES(3,1,2,110917354012140060,-3166028722585868280,'result',3,1772442010000,'','','ok','toolu_a_3',NULL,10,NULL,'cache.md','','');
INSERT INTO "events" VALUES(4,1,3,-3698745810348333948,6242966475187033915,'call',4,1772442015000,'','/home/dev/app','Read','toolu_a_7',-1125193125923392899,43,NULL,'','{"file_path":"/home/dev/app/docs/cache.md"}','[["read","/home/dev/app/docs/cache.md","tool"]]');
INSERT INTO "events" VALUES(5,1,4,5787998164270251775,8078341617268254138,'result',5,1772442020000,'','','ok','toolu_a_7',NULL,12,NULL,'','','');
INSERT INTO "events" VALUES(6,1,5,-6590061972034238428,-6680368391095838969,'reply',6,1772442025000,'','/home/dev/app','claude-sonnet-4-5','',107745657552748616,5,NULL,'Done.','','');
INSERT INTO "events" VALUES(7,2,0,1934527783531399382,-8949918204012898259,'prompt',1,1772442000000,'','/home/dev/app','','',NULL,10,NULL,'stale keys','','');
INSERT INTO "events" VALUES(8,2,1,-4488181617851205016,-9059236293253148232,'call',2,1772442005000,'','/home/dev/app','Bash','toolu_a_3',-3940795074938237786,21,NULL,'','{"command":"ls docs"}','[["search","/home/dev/app/docs","shell"],["search_from","/home/dev/app","shell"]]');
INSERT INTO "events" VALUES(9,2,2,110917354012140060,-3166028722585868280,'result',3,1772442010000,'','','ok','toolu_a_3',NULL,10,NULL,'cache.md','','');
INSERT INTO "events" VALUES(10,2,3,-3698745810348333948,6242966475187033915,'call',4,1772442015000,'','/home/dev/app','Read','toolu_a_7',-1125193125923392899,43,NULL,'','{"file_path":"/home/dev/app/docs/cache.md"}','[["read","/home/dev/app/docs/cache.md","tool"]]');
INSERT INTO "events" VALUES(11,2,4,5787998164270251775,8078341617268254138,'result',5,1772442020000,'','','ok','toolu_a_7',NULL,12,NULL,'','','');
INSERT INTO "events" VALUES(12,2,5,-6590061972034238428,-6680368391095838969,'reply',6,1772442025000,'','/home/dev/app','claude-sonnet-4-5','',107745657552748616,5,NULL,'Done.','','');
INSERT INTO "events" VALUES(13,2,6,-1256926088665675700,-6513633299406126327,'compaction',7,1772442030000,'','/home/dev/app','auto','',NULL,160000,NULL,'','','');
INSERT INTO "events" VALUES(14,2,7,3198129433522693452,-7870385490442295476,'summary',8,1772442035000,'','/home/dev/app','','',NULL,8,NULL,'Summary.','','');
INSERT INTO "events" VALUES(15,2,8,5155640265228028434,6431743575009910862,'call',9,1772442040000,'','/home/dev/app','Bash','toolu_b_4',-240641503602204673,18,NULL,'','{"command":"make"}','');
INSERT INTO "events" VALUES(16,2,9,8782205196454229374,-5819123616413723647,'result',10,1772442045000,'','','ok','toolu_b_4',NULL,2,NULL,'','','');
INSERT INTO "events" VALUES(17,3,0,-8630491706495627771,5599880867171034385,'prompt',1,1772442000000,'','/home/dev/app','','',NULL,12,NULL,'cache expiry','','');
INSERT INTO "events" VALUES(18,3,1,8699464977089464238,-2853907037920289424,'hook',2,1772442005000,'','/home/dev/app','UserPromptSubmit','',NULL,17,NULL,'- [MEM#ab12] TTLs','{"event":"UserPromptSubmit","status":"context"}','');
INSERT INTO "events" VALUES(19,3,2,8647097668949206115,NULL,'title',3,NULL,'','','ai','',NULL,0,NULL,'Expiry','','');
INSERT INTO "events" VALUES(20,4,0,340224714427695800,-9069751923683357902,'call',1,1772442000000,'1','/home/dev/app','Read','toolu_agent-1_2',6958189655755598115,43,NULL,'','{"file_path":"/home/dev/app/docs/cache.md"}','[["read","/home/dev/app/docs/cache.md","tool"]]');
INSERT INTO "events" VALUES(21,4,1,-4937127899604912606,-216144235684080232,'result',2,1772442005000,'1','','ok','toolu_agent-1_2',NULL,12,NULL,'','','');
CREATE TABLE files (
            path TEXT PRIMARY KEY,
            transcript INTEGER NOT NULL REFERENCES transcripts ON DELETE CASCADE,
            own INTEGER NOT NULL,
            size INTEGER NOT NULL,
            modified_ns INTEGER NOT NULL
        ) WITHOUT ROWID;
INSERT INTO "files" VALUES('/home/dev/claude/projects/-home-dev-app/a.jsonl',1,1,1971,1798176796463043315);
INSERT INTO "files" VALUES('/home/dev/claude/projects/-home-dev-app/b.jsonl',2,1,3208,1798176796463202202);
INSERT INTO "files" VALUES('/home/dev/claude/projects/-home-dev-app/c.jsonl',3,1,630,1798176796463361740);
INSERT INTO "files" VALUES('/home/dev/claude/projects/-home-dev-app/c/subagents/agent-1.jsonl',4,1,755,1798176796463738351);
CREATE TABLE forgotten (kind TEXT NOT NULL, value NOT NULL, PRIMARY KEY (kind, value)) WITHOUT ROWID;
INSERT INTO "forgotten" VALUES('file','/home/dev/claude/projects/-home-dev-app/d.jsonl');
INSERT INTO "forgotten" VALUES('record',3837464461516658029);
INSERT INTO "forgotten" VALUES('session','d 1772442000000');
CREATE TABLE forks (
            one INTEGER NOT NULL REFERENCES transcripts ON DELETE CASCADE,
            other INTEGER NOT NULL REFERENCES transcripts ON DELETE CASCADE,
            PRIMARY KEY (one, other)
        ) WITHOUT ROWID;
INSERT INTO "forks" VALUES(1,2);
CREATE TABLE hook_metrics (
            session TEXT NOT NULL,
            key INTEGER NOT NULL,
            at INTEGER,
            body TEXT NOT NULL,
            PRIMARY KEY (session, key)
        );
INSERT INTO "hook_metrics" VALUES('c',6758812614120007170,1772442005000,'{"at": 1772442005000, "layer": "L2", "event": "UserPromptSubmit", "query": "expiry", "avg_relevance": 0.6, "context_ids": ["ab12"]}');
CREATE TABLE index_versions (
            id INTEGER PRIMARY KEY,
            path TEXT NOT NULL,
            since INTEGER NOT NULL,
            seen_at INTEGER NOT NULL,
            text TEXT NOT NULL
        );
INSERT INTO "index_versions" VALUES(1,'/home/dev/app/CLAUDE.md',1798176796462,1798176796478,'## docs/cache.md

Cache expiry — stale keys

## docs/deploy.md

Deploy rollback — canary releases
');
CREATE TABLE meta (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
INSERT INTO "meta" VALUES('hook_metrics_caches','{"wt-memory-session-c.json": [[144, 1798176796507045971, 1798176796507045971, 3], ""]}');
INSERT INTO "meta" VALUES('project','/home/dev/app');
INSERT INTO "meta" VALUES('revision',6);
CREATE TABLE snapshots (
            scope TEXT NOT NULL,
            week TEXT NOT NULL,
            taken_at INTEGER NOT NULL,
            body TEXT NOT NULL,
            PRIMARY KEY (scope, week)
        );
INSERT INTO "snapshots" VALUES('own','2026-W52',1798176799154,'{"this_week": {"pairs": 0, "read": 0, "recall": null, "interval": null, "sessions": 0}, "cumulative": {"sessions": 2, "with_index_sessions": 2, "baseline_sessions": 0, "baseline_before": null, "with_index": {"pairs": 2, "read": 1, "recall": 0.5, "interval": [2.1618952255866992e-135, 1.0], "patterns": {"direct": 0, "search_then_read": 1, "user_directed": 0}, "read_too_early": 0, "not_found": 1, "sessions_with_pairs": 2, "excluded": {}, "models": ["claude-sonnet-4-5"], "versions": ["2.1.210"]}, "baseline": null, "lift": null, "no_lift_reason": "There is no baseline: git does not say when the index was introduced. Give --baseline-before DATE.", "available_sessions": 2, "sessions_without_prompt": 0, "first_day": "2026-03-02", "last_day": "2026-03-02"}, "cost": {"tokens_per_session": 25, "ignored_tokens": 0, "ignored_share": null}, "metrics": {"this_week": {"sessions": 0, "injections": null, "tokens": null, "tokens_per_session": null, "repeats": null, "citations": null, "citation_rate": null, "filtered_out_rate": null, "empty_rate": null, "dedup_rate": null, "relevance": null, "uptake": null, "uptake_chance": null}, "cumulative": {"sessions": 2, "injections": 1, "tokens": 5, "tokens_per_session": 2.5, "repeats": 0, "citations": 0, "citation_rate": 0.0, "filtered_out_rate": null, "empty_rate": 0.0, "dedup_rate": null, "relevance": 0.6, "uptake": null, "uptake_chance": null}}, "settings": {"sessions": null, "threshold": 0.3, "reads": "all", "topics": "prompts", "ignore_history": false, "baseline_before": null, "index": ["CLAUDE.md"]}}');
CREATE TABLE transcripts (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            session TEXT NOT NULL,
            agent TEXT NOT NULL,
            started_at INTEGER,
            ended_at INTEGER,
            cwd TEXT NOT NULL DEFAULT '',
            branch TEXT NOT NULL DEFAULT '',
            facts TEXT NOT NULL DEFAULT '{}',
            skipped INTEGER NOT NULL DEFAULT 0,
            bookmark TEXT NOT NULL DEFAULT '',
            length INTEGER NOT NULL DEFAULT 0,
            revision INTEGER NOT NULL DEFAULT 0
        );
INSERT INTO "transcripts" VALUES(1,'a','',1772442000000,1772442025000,'/home/dev/app','main','{"versions": ["2.1.210"], "models": ["claude-sonnet-4-5"], "branches": ["main"], "skipped": [], "unknown": {}, "conversation": true, "past_forgotten": false, "rereading": false}',0,'{"position":{"offset":1971,"checksum":1451240631,"newlines":6},"state":{"awaited":{},"cwd":"/home/dev/app","started_at":1772442000000,"parent":"a","first_cwd":"/home/dev/app","ended_at":1772442025000,"branch":"main"}}',6,1);
INSERT INTO "transcripts" VALUES(2,'b','',1772442000000,1772442045000,'/home/dev/app','main','{"versions": ["2.1.210"], "models": ["claude-sonnet-4-5"], "branches": ["main"], "skipped": [], "unknown": {}, "conversation": true, "past_forgotten": false, "rereading": false}',0,'{"position":{"offset":3208,"checksum":3573327955,"newlines":10},"state":{"awaited":{},"cwd":"/home/dev/app","started_at":1772442000000,"parent":"b","first_cwd":"/home/dev/app","ended_at":1772442045000,"branch":"main"}}',10,2);
INSERT INTO "transcripts" VALUES(3,'c','',1772442000000,1772442000000,'/home/dev/app','main','{"versions": ["2.1.210"], "models": [], "branches": ["main"], "skipped": [[4, "not valid JSON"]], "unknown": {}, "conversation": true, "past_forgotten": false, "rereading": false}',1,'{"position":{"offset":630,"checksum":3668547423,"newlines":4},"state":{"awaited":{},"cwd":"/home/dev/app","started_at":1772442000000,"parent":"c","first_cwd":"/home/dev/app","ended_at":1772442000000,"branch":"main"}}',3,3);
INSERT INTO "transcripts" VALUES(4,'c','1',1772442000000,1772442005000,'/home/dev/app','main','{"versions": ["2.1.210"], "models": ["claude-sonnet-4-5"], "branches": ["main"], "skipped": [], "unknown": {}, "conversation": true, "past_forgotten": false, "rereading": false}',0,'{"position":{"offset":755,"checksum":3001431524,"newlines":2},"state":{"awaited":{},"cwd":"/home/dev/app","started_at":1772442000000,"parent":"agent-1","first_cwd":"/home/dev/app","ended_at":1772442005000,"branch":"main"}}',2,4);
CREATE INDEX transcripts_by_session ON transcripts (session);
CREATE INDEX files_by_transcript ON files (transcript);
CREATE UNIQUE INDEX events_by_transcript ON events (transcript, key);
CREATE INDEX events_by_record ON events (record, transcript)
            WHERE record IS NOT NULL AND agent = '' AND kind != 'result';
CREATE INDEX index_versions_by_path ON index_versions (path);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('transcripts',5);
COMMIT;
