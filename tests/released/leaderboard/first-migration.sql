BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'leaderboard','create_tables','2026-12-25 08:48:51.796934+00:00');
CREATE TABLE "entries" (
   "id" TEXT PRIMARY KEY,
   "name" TEXT,
   "kind" TEXT,
   "sets" TEXT,
   "submitter" TEXT,
   "description" TEXT,
   "label" TEXT,
   "hub_id" TEXT,
   "hub_commit" TEXT,
   "content_hash" TEXT,
   "prompt" TEXT,
   "hardware" TEXT,
   "track" TEXT,
   "training_data" TEXT,
   "seen_sets" TEXT,
   "status" TEXT,
   "error" TEXT,
   "missing" TEXT,
   "submitted_at" TEXT,
   "queued_at" TEXT,
   "scored_at" TEXT,
   "shipped" INTEGER,
   "hidden" INTEGER,
   "max_new_tokens" INTEGER,
   "size_bytes" INTEGER,
   "parameters" INTEGER,
   "run_model" INTEGER,
   "attempts" INTEGER,
   "revision" INTEGER,
   "saved_revision" INTEGER DEFAULT 0,
   "problems_per_second" REAL,
   "progress" REAL
);
INSERT INTO "entries" VALUES('ee145cf0fda341b6','Frozen 冻结','predictions','["everyday-zh", "everyday-en"]','ann','Two problems a set.','','','','0000000000000000000000000000000000000000000000000000000000000000','','','papers','','["mgsm-en"]','done','','{}','2026-12-25T08:48:51.807092+00:00','2026-12-25T08:48:51.807125+00:00','2026-12-25T08:48:51.815095+00:00',0,0,0,NULL,1000,0,1,3,0,NULL,1.0);
INSERT INTO "entries" VALUES('a03d9cede88c473b','Waiting','predictions','["everyday-en"]','','','','','','1111111111111111111111111111111111111111111111111111111111111111','','','open','','[]','queued','','{}','2026-12-25T08:48:51.818785+00:00','2026-12-25T08:48:51.818809+00:00','',0,0,0,NULL,NULL,0,0,2,0,NULL,0.0);
CREATE TABLE "predictions" (
   "entry_id" TEXT REFERENCES "entries"("id"),
   "test_set" TEXT,
   "by_problem" TEXT,
   PRIMARY KEY ("entry_id", "test_set")
);
INSERT INTO "predictions" VALUES('ee145cf0fda341b6','everyday-zh','{"everyday-zh/v003":["56","8 \u00d7 7",true],"everyday-zh/v004":["8","",true]}');
INSERT INTO "predictions" VALUES('ee145cf0fda341b6','everyday-en','{"everyday-en/v003":["56","8 \u00d7 7",true],"everyday-en/v004":["7/2","",false]}');
INSERT INTO "predictions" VALUES('a03d9cede88c473b','everyday-en','{"everyday-en/v003":["56","8 \u00d7 7",false],"everyday-en/v004":["7/2","",false]}');
CREATE TABLE "record_files" (
   "path" TEXT PRIMARY KEY,
   "version" TEXT,
   "entry_id" TEXT
);
CREATE TABLE "results" (
   "entry_id" TEXT REFERENCES "entries"("id"),
   "test_set" TEXT,
   "set_hash" TEXT,
   "text_hash" TEXT,
   "scorer_version" INTEGER,
   "score" TEXT,
   "unseen" TEXT,
   "agreement" TEXT,
   PRIMARY KEY ("entry_id", "test_set")
);
INSERT INTO "results" VALUES('ee145cf0fda341b6','everyday-zh','4e2ce4331d83225b1673280f693dc78e623a9c46889ac255cd2a1cc2c2f3c75e','2e3cfa866d13a195',1,'{"correct": 2, "total": 2, "low": 34.238, "high": 100.0}','{"correct": 2, "total": 2, "low": 34.238, "high": 100.0}',NULL);
INSERT INTO "results" VALUES('ee145cf0fda341b6','everyday-en','d3d3a3bdbbbd89eb563642f8d82eaed4848373247c6b335e3c1202c2318ac919','5bc590dd86a19a6d',1,'{"correct": 1, "total": 2, "low": 9.453, "high": 90.547}','{"correct": 1, "total": 2, "low": 9.453, "high": 90.547}','{"correct": 1, "total": 2, "low": 9.453, "high": 90.547}');
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE INDEX "idx_entries_status_queued_at"
    ON "entries" ("status", "queued_at");
COMMIT;
