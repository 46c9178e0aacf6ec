-- A store of format 1, as kill -9 left it. Every later release must open it. Never change this file.
BEGIN TRANSACTION;
CREATE TABLE claims (
    hash        text primary key,
    fingerprint text not null,
    mission     text not null
);
INSERT INTO "claims" VALUES('0bafe22156d2698c143b86040446d366ead863ba600d5c924f3d15c786ef4057','36920633fc06c3e036f63353cc2fb800104c3cbebc911960d57caa28f421b63d','01a2d0d3-23b5-7000-bbb3-bb0b22be942d');
CREATE TABLE counters (
    name  text primary key,
    value bigint not null
);
INSERT INTO "counters" VALUES('events',16);
INSERT INTO "counters" VALUES('library',1);
INSERT INTO "counters" VALUES('replicas',0);
CREATE TABLE fleet_events (
    last_id    bigint primary key,
    created_at bigint not null,
    events     text not null
);
INSERT INTO "fleet_events" VALUES(1,1798799823232,'[["robot","sim-3","{\"id\":\"sim-3\",\"link\":\"ONLINE\",\"linkError\":null,\"blocked\":false,\"deleted\":false}"]]');
INSERT INTO "fleet_events" VALUES(3,1798799823470,'[["robot","sim-2","{\"id\":\"sim-2\",\"link\":\"ONLINE\",\"linkError\":null,\"blocked\":false,\"deleted\":false}"],["robot","sim-1","{\"id\":\"sim-1\",\"link\":\"ONLINE\",\"linkError\":null,\"blocked\":false,\"deleted\":false}"]]');
INSERT INTO "fleet_events" VALUES(4,1798799825442,'[["robot","kept","{\"id\":\"kept\",\"link\":\"ONLINE\",\"linkError\":null,\"blocked\":false,\"deleted\":false}"]]');
INSERT INTO "fleet_events" VALUES(5,1798799826147,'[["mission",null,"{\"id\":\"01a2d0d3-1c2a-7000-be19-8904b1f51c00\",\"name\":\"asking\",\"robot\":null,\"state\":\"RUNNING\",\"waitingFor\":null,\"error\":null,\"tickPeriodMs\":10,\"priority\":0,\"preempt\":false,\"timeoutMs\":7200000,\"createdBy\":\"anonymous\",\"createdAt\":\"2027-01-01T10:37:05.966Z\",\"startedAt\":\"2027-01-01T10:37:05.966Z\",\"endedAt\":null}"]]');
INSERT INTO "fleet_events" VALUES(6,1798799826262,'[["mission",null,"{\"id\":\"01a2d0d3-1c2a-7000-be19-8904b1f51c00\",\"name\":\"asking\",\"robot\":null,\"state\":\"RUNNING\",\"waitingFor\":\"operator\",\"error\":null,\"tickPeriodMs\":10,\"priority\":0,\"preempt\":false,\"timeoutMs\":7200000,\"createdBy\":\"anonymous\",\"createdAt\":\"2027-01-01T10:37:05.966Z\",\"startedAt\":\"2027-01-01T10:37:05.966Z\",\"endedAt\":null}"]]');
INSERT INTO "fleet_events" VALUES(8,1798799826816,'[["mission",null,"{\"id\":\"01a2d0d3-1c2a-7000-be19-8904b1f51c00\",\"name\":\"asking\",\"robot\":null,\"state\":\"RUNNING\",\"waitingFor\":null,\"error\":null,\"tickPeriodMs\":10,\"priority\":0,\"preempt\":false,\"timeoutMs\":7200000,\"createdBy\":\"anonymous\",\"createdAt\":\"2027-01-01T10:37:05.966Z\",\"startedAt\":\"2027-01-01T10:37:05.966Z\",\"endedAt\":null}"],["mission",null,"{\"id\":\"01a2d0d3-1c2a-7000-be19-8904b1f51c00\",\"name\":\"asking\",\"robot\":null,\"state\":\"RUNNING\",\"waitingFor\":\"operator\",\"error\":null,\"tickPeriodMs\":10,\"priority\":0,\"preempt\":false,\"timeoutMs\":7200000,\"createdBy\":\"anonymous\",\"createdAt\":\"2027-01-01T10:37:05.966Z\",\"startedAt\":\"2027-01-01T10:37:05.966Z\",\"endedAt\":null}"]]');
INSERT INTO "fleet_events" VALUES(9,1798799826916,'[["mission","kept","{\"id\":\"01a2d0d3-1fd9-7000-9794-9b08d6cd0a06\",\"name\":\"paused\",\"robot\":\"kept\",\"state\":\"QUEUED\",\"waitingFor\":\"robot\",\"error\":null,\"tickPeriodMs\":10,\"priority\":0,\"preempt\":false,\"timeoutMs\":null,\"createdBy\":\"anonymous\",\"createdAt\":\"2027-01-01T10:37:06.912Z\",\"startedAt\":null,\"endedAt\":null}"]]');
INSERT INTO "fleet_events" VALUES(10,1798799826932,'[["mission","kept","{\"id\":\"01a2d0d3-1fd9-7000-9794-9b08d6cd0a06\",\"name\":\"paused\",\"robot\":\"kept\",\"state\":\"RUNNING\",\"waitingFor\":null,\"error\":null,\"tickPeriodMs\":10,\"priority\":0,\"preempt\":false,\"timeoutMs\":null,\"createdBy\":\"anonymous\",\"createdAt\":\"2027-01-01T10:37:06.912Z\",\"startedAt\":\"2027-01-01T10:37:06.923Z\",\"endedAt\":null}"]]');
INSERT INTO "fleet_events" VALUES(11,1798799827795,'[["mission","kept","{\"id\":\"01a2d0d3-1fd9-7000-9794-9b08d6cd0a06\",\"name\":\"paused\",\"robot\":\"kept\",\"state\":\"PAUSED\",\"waitingFor\":\"cancel\",\"error\":null,\"tickPeriodMs\":10,\"priority\":0,\"preempt\":false,\"timeoutMs\":null,\"createdBy\":\"anonymous\",\"createdAt\":\"2027-01-01T10:37:06.912Z\",\"startedAt\":\"2027-01-01T10:37:06.923Z\",\"endedAt\":null}"]]');
INSERT INTO "fleet_events" VALUES(12,1798799827817,'[["mission","kept","{\"id\":\"01a2d0d3-1fd9-7000-9794-9b08d6cd0a06\",\"name\":\"paused\",\"robot\":\"kept\",\"state\":\"PAUSED\",\"waitingFor\":null,\"error\":null,\"tickPeriodMs\":10,\"priority\":0,\"preempt\":false,\"timeoutMs\":null,\"createdBy\":\"anonymous\",\"createdAt\":\"2027-01-01T10:37:06.912Z\",\"startedAt\":\"2027-01-01T10:37:06.923Z\",\"endedAt\":null}"]]');
INSERT INTO "fleet_events" VALUES(13,1798799827846,'[["mission","kept","{\"id\":\"01a2d0d3-2384-7000-85a0-7433c3600d06\",\"name\":\"queued\",\"robot\":\"kept\",\"state\":\"QUEUED\",\"waitingFor\":\"robot\",\"error\":null,\"tickPeriodMs\":10,\"priority\":2,\"preempt\":false,\"timeoutMs\":null,\"createdBy\":\"anonymous\",\"createdAt\":\"2027-01-01T10:37:07.846Z\",\"startedAt\":null,\"endedAt\":null}"]]');
INSERT INTO "fleet_events" VALUES(14,1798799827896,'[["mission","sim-1","{\"id\":\"01a2d0d3-23b5-7000-bbb3-bb0b22be942d\",\"name\":\"failed\",\"robot\":\"sim-1\",\"state\":\"QUEUED\",\"waitingFor\":\"robot\",\"error\":null,\"tickPeriodMs\":10,\"priority\":0,\"preempt\":false,\"timeoutMs\":null,\"createdBy\":\"anonymous\",\"createdAt\":\"2027-01-01T10:37:07.896Z\",\"startedAt\":null,\"endedAt\":null}"]]');
INSERT INTO "fleet_events" VALUES(15,1798799827908,'[["mission","sim-1","{\"id\":\"01a2d0d3-23b5-7000-bbb3-bb0b22be942d\",\"name\":\"failed\",\"robot\":\"sim-1\",\"state\":\"RUNNING\",\"waitingFor\":null,\"error\":null,\"tickPeriodMs\":10,\"priority\":0,\"preempt\":false,\"timeoutMs\":null,\"createdBy\":\"anonymous\",\"createdAt\":\"2027-01-01T10:37:07.896Z\",\"startedAt\":\"2027-01-01T10:37:07.902Z\",\"endedAt\":null}"]]');
INSERT INTO "fleet_events" VALUES(16,1798799827935,'[["mission","sim-1","{\"id\":\"01a2d0d3-23b5-7000-bbb3-bb0b22be942d\",\"name\":\"failed\",\"robot\":\"sim-1\",\"state\":\"FAILED\",\"waitingFor\":null,\"error\":{\"kind\":\"FAILURE\",\"message\":\"The tree returned FAILURE: AlwaysFailure::4 (tree.xml:1) failed\",\"node\":\"AlwaysFailure::4\",\"nodeId\":4,\"file\":\"tree.xml\",\"line\":1},\"tickPeriodMs\":10,\"priority\":0,\"preempt\":false,\"timeoutMs\":null,\"createdBy\":\"anonymous\",\"createdAt\":\"2027-01-01T10:37:07.896Z\",\"startedAt\":\"2027-01-01T10:37:07.902Z\",\"endedAt\":\"2027-01-01T10:37:07.931Z\",\"finalEventId\":2}"]]');
CREATE TABLE "flyway_schema_history" (
    "installed_rank" INT NOT NULL PRIMARY KEY,
    "version" VARCHAR(50),
    "description" VARCHAR(200) NOT NULL,
    "type" VARCHAR(20) NOT NULL,
    "script" VARCHAR(1000) NOT NULL,
    "checksum" INT,
    "installed_by" VARCHAR(100) NOT NULL,
    "installed_on" TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M:%f','now')),
    "execution_time" INT NOT NULL,
    "success" BOOLEAN NOT NULL
);
INSERT INTO "flyway_schema_history" VALUES(1,'1','store','SQL','V1__store.sql',1140087460,'','2027-01-01 10:36:58.320',12,1);
INSERT INTO "flyway_schema_history" VALUES(2,'2','replicas','SQL','V2__replicas.sql',-830322134,'','2027-01-01 10:36:58.356',0,1);
CREATE TABLE history (
    mission text not null,
    part    integer not null,
    entries text not null,
    primary key (mission, part)
);
INSERT INTO "history" VALUES('01a2d0d3-1c2a-7000-be19-8904b1f51c00',0,'{"format":1,"entries":[{"entry":"write","at":1798799825989,"time":0,"entries":{"bays":["a","b"],"order":{"id":9007199254740993,"note":"grüß"}}}]}');
INSERT INTO "history" VALUES('01a2d0d3-1c2a-7000-be19-8904b1f51c00',1,'{"format":1,"entries":[{"entry":"clock","at":1798799826158,"time":0},{"entry":"ticks","steps":[2,1]},{"entry":"start","node":7,"run":1,"type":"AskOperator","inputs":{"question":"a","options":["yes","no"],"timeout_ms":0}},{"entry":"action","at":1798799826166,"id":"01a2d0d3-1c2a-7000-be19-8904b1f51c00-1","node":7,"run":1},{"entry":"state","at":1798799826167,"state":"RUNNING","waitingFor":"operator"}]}');
INSERT INTO "history" VALUES('01a2d0d3-1c2a-7000-be19-8904b1f51c00',2,'{"format":1,"entries":[{"entry":"ticks","steps":[3,1,30,1]},{"entry":"action","at":1798799826792,"id":"01a2d0d3-1c2a-7000-be19-8904b1f51c00-1","node":7,"run":1,"state":"SUCCEEDED","message":""},{"entry":"result","time":633,"node":7,"run":1,"success":true,"outputs":{"answer":"yes"},"message":""},{"entry":"state","at":1798799826798,"state":"RUNNING","waitingFor":null},{"entry":"command","at":1798799826799,"command":"answer","by":"anonymous"},{"entry":"ticks","steps":[605,1]},{"entry":"start","node":7,"run":2,"type":"AskOperator","inputs":{"question":"b","options":["yes","no"],"timeout_ms":0}},{"entry":"action","at":1798799826799,"id":"01a2d0d3-1c2a-7000-be19-8904b1f51c00-2","node":7,"run":2},{"entry":"state","at":1798799826799,"state":"RUNNING","waitingFor":"operator"}]}');
INSERT INTO "history" VALUES('01a2d0d3-1fd9-7000-9794-9b08d6cd0a06',0,'{"format":1,"entries":[{"entry":"clock","at":1798799826923,"time":0},{"entry":"state","at":1798799826931,"state":"RUNNING","waitingFor":null},{"entry":"ticks","steps":[10,1]},{"entry":"start","node":2,"run":1,"type":"ScanArea","inputs":{"ms":1}},{"entry":"action","at":1798799826931,"id":"01a2d0d3-1fd9-7000-9794-9b08d6cd0a06-1","node":2,"run":1}]}');
INSERT INTO "history" VALUES('01a2d0d3-1fd9-7000-9794-9b08d6cd0a06',1,'{"format":1,"entries":[{"entry":"ticks","steps":[3,1]}]}');
INSERT INTO "history" VALUES('01a2d0d3-1fd9-7000-9794-9b08d6cd0a06',2,'{"format":1,"entries":[{"entry":"action","at":1798799826969,"id":"01a2d0d3-1fd9-7000-9794-9b08d6cd0a06-1","node":2,"run":1,"state":"SUCCEEDED","message":""},{"entry":"result","time":47,"node":2,"run":1,"success":true,"outputs":{"temperature":21.0},"message":""},{"entry":"ticks","steps":[34,1]},{"entry":"start","node":3,"run":2,"type":"ScanArea","inputs":{"ms":1500}},{"entry":"action","at":1798799826969,"id":"01a2d0d3-1fd9-7000-9794-9b08d6cd0a06-2","node":3,"run":2}]}');
INSERT INTO "history" VALUES('01a2d0d3-1fd9-7000-9794-9b08d6cd0a06',3,'{"format":1,"entries":[{"entry":"ticks","steps":[6,1]}]}');
INSERT INTO "history" VALUES('01a2d0d3-1c2a-7000-be19-8904b1f51c00',3,'{"format":1,"entries":[{"entry":"ticks","steps":[5,1,10,1]}]}');
INSERT INTO "history" VALUES('01a2d0d3-1fd9-7000-9794-9b08d6cd0a06',4,'{"format":1,"entries":[{"entry":"ticks","steps":[10,1]},{"entry":"command","at":1798799827789,"command":"pause","by":"anonymous"},{"entry":"state","at":1798799827794,"state":"PAUSED","waitingFor":"cancel"}]}');
INSERT INTO "history" VALUES('01a2d0d3-1fd9-7000-9794-9b08d6cd0a06',5,'{"format":1,"entries":[{"entry":"action","at":1798799827808,"id":"01a2d0d3-1fd9-7000-9794-9b08d6cd0a06-2","node":3,"run":2,"state":"CANCELED","message":""},{"entry":"state","at":1798799827811,"state":"PAUSED","waitingFor":null}]}');
INSERT INTO "history" VALUES('01a2d0d3-23b5-7000-bbb3-bb0b22be942d',0,'{"format":1,"entries":[{"entry":"clock","at":1798799827902,"time":0},{"entry":"state","at":1798799827905,"state":"RUNNING","waitingFor":null},{"entry":"ticks","steps":[3,1]},{"entry":"start","node":2,"run":1,"type":"ScanArea","inputs":{"ms":1}},{"entry":"action","at":1798799827906,"id":"01a2d0d3-23b5-7000-bbb3-bb0b22be942d-1","node":2,"run":1}]}');
INSERT INTO "history" VALUES('01a2d0d3-23b5-7000-bbb3-bb0b22be942d',1,'{"format":1,"entries":[{"entry":"ticks","steps":[8,1]}]}');
INSERT INTO "history" VALUES('01a2d0d3-23b5-7000-bbb3-bb0b22be942d',2,'{"format":1,"entries":[{"entry":"action","at":1798799827930,"id":"01a2d0d3-23b5-7000-bbb3-bb0b22be942d-1","node":2,"run":1,"state":"SUCCEEDED","message":""},{"entry":"result","time":27,"node":2,"run":1,"success":true,"outputs":{"temperature":21.0},"message":""},{"entry":"ticks","steps":[17,1]},{"entry":"state","at":1798799827931,"state":"FAILED","waitingFor":null}]}');
CREATE TABLE missions (
    id         text primary key,
    shard      integer not null,
    robot      text,
    state      text not null,
    ended_at   bigint,
    recipe     text not null,
    summary    text not null,
    checkpoint text not null
);
INSERT INTO "missions" VALUES('01a2d0d3-1c2a-7000-be19-8904b1f51c00',0,NULL,'RUNNING',NULL,'4590eb969eb61dc72b44a3ed873125b2fc252adf00ad8836a7a1533b86127dbf','{"id":"01a2d0d3-1c2a-7000-be19-8904b1f51c00","name":"asking","robot":null,"state":"RUNNING","waitingFor":"operator","error":null,"tickPeriodMs":10,"priority":0,"preempt":false,"timeoutMs":7200000,"createdBy":"anonymous","createdAt":"2027-01-01T10:37:05.966Z","startedAt":"2027-01-01T10:37:05.966Z","endedAt":null}','{"format":1,"progress":{"savedAt":1798799827161,"paused":false,"preempted":false,"ending":null,"time":{"millis":1002,"running":true},"active":{"millis":1002,"running":true},"ticks":6,"skippedTicks":93,"overruns":2,"actions":[{"id":"01a2d0d3-1c2a-7000-be19-8904b1f51c00-2","node":7,"run":2,"attempt":1,"inputs":{"question":"b","options":["yes","no"],"timeout_ms":0},"phase":"RUNNING","accepted":false,"halted":false,"startedAt":1798799826799,"message":""}],"commands":[{"command":"answer","by":"anonymous","at":"2027-01-01T10:37:06.799Z"}],"history":{"parts":4,"weight":1182,"lastTick":655,"truncated":false}},"tree":{"size":8,"time":655,"runs":2,"wantsTick":false,"culprit":0,"blamedParent":0,"nodes":[{"id":1,"type":"Sequence","status":"RUNNING","words":{"child":1},"counts":{"running":6,"saved":93}},{"id":2,"type":"Script","status":"SUCCESS","counts":{"success":1}},{"id":3,"type":"Timeout","status":"RUNNING","words":{"deadline":3600002},"counts":{"running":6,"saved":93}},{"id":4,"type":"ForEach","status":"RUNNING","words":{"taken":2},"cells":{"items":["a","b"]},"counts":{"running":6,"saved":93}},{"id":5,"type":"Sequence","status":"RUNNING","counts":{"running":6,"saved":93,"success":1}},{"id":6,"type":"Ask","status":"RUNNING","counts":{"running":6,"saved":93,"success":1}},{"id":7,"type":"AskOperator","status":"RUNNING","words":{"deadline":9223372036854775807,"run":2},"counts":{"running":6,"saved":93,"success":1}},{"id":8,"type":"Script","last":"SUCCESS","counts":{"success":1}}],"entries":[{"key":"count","version":2,"value":3},{"key":"bay","version":2,"value":"b"},{"key":"said","version":1,"value":"yes"},{"key":"bays","version":1,"value":["a","b"]},{"key":"order","version":1,"value":{"id":9007199254740993,"note":"grüß"}}],"telemetry":[]}}');
INSERT INTO "missions" VALUES('01a2d0d3-1fd9-7000-9794-9b08d6cd0a06',6,'kept','PAUSED',NULL,'2d0cd47e2eb304f7babce33bfeb63af77469bbcc7ae16aa72e323b40d1763825','{"id":"01a2d0d3-1fd9-7000-9794-9b08d6cd0a06","name":"paused","robot":"kept","state":"PAUSED","waitingFor":null,"error":null,"tickPeriodMs":10,"priority":0,"preempt":false,"timeoutMs":null,"createdBy":"anonymous","createdAt":"2027-01-01T10:37:06.912Z","startedAt":"2027-01-01T10:37:06.923Z","endedAt":null}','{"format":1,"progress":{"savedAt":1798799827815,"paused":true,"preempted":false,"ending":null,"time":{"millis":867,"running":false},"active":{"millis":0,"running":false},"ticks":5,"skippedTicks":83,"overruns":0,"actions":[{"id":"01a2d0d3-1fd9-7000-9794-9b08d6cd0a06-2","node":3,"run":2,"attempt":1,"inputs":{"ms":1500},"phase":"SUSPENDED","accepted":false,"halted":false,"startedAt":1798799826969,"progress":0.53,"message":""}],"commands":[{"command":"pause","by":"anonymous","at":"2027-01-01T10:37:07.789Z"}],"history":{"parts":6,"weight":839,"lastTick":63,"truncated":false}},"tree":{"size":3,"time":63,"runs":2,"wantsTick":false,"culprit":0,"blamedParent":0,"nodes":[{"id":1,"type":"Sequence","status":"RUNNING","words":{"child":1},"counts":{"running":5,"saved":83}},{"id":2,"type":"ScanArea","status":"SUCCESS","counts":{"running":2,"saved":3,"success":1}},{"id":3,"type":"ScanArea","status":"RUNNING","words":{"run":2},"counts":{"running":3,"saved":80}}],"entries":[{"key":"t","version":1,"value":21}],"telemetry":[]}}');
INSERT INTO "missions" VALUES('01a2d0d3-2384-7000-85a0-7433c3600d06',6,'kept','QUEUED',NULL,'8df8b89d399853057e8087e91c0f3ac9770d38a3901b2af565321c0c9cb81342','{"id":"01a2d0d3-2384-7000-85a0-7433c3600d06","name":"queued","robot":"kept","state":"QUEUED","waitingFor":"robot","error":null,"tickPeriodMs":10,"priority":2,"preempt":false,"timeoutMs":null,"createdBy":"anonymous","createdAt":"2027-01-01T10:37:07.846Z","startedAt":null,"endedAt":null}','{"format":1,"progress":{"savedAt":1798799827846,"paused":false,"preempted":false,"ending":null,"time":{"millis":0,"running":false},"active":{"millis":0,"running":false},"ticks":0,"skippedTicks":0,"overruns":0,"actions":[],"commands":[],"history":{"parts":0,"weight":0,"lastTick":0,"truncated":false}},"tree":{"size":1,"time":0,"runs":0,"wantsTick":false,"culprit":0,"blamedParent":0,"nodes":[],"entries":[],"telemetry":[]}}');
INSERT INTO "missions" VALUES('01a2d0d3-23b5-7000-bbb3-bb0b22be942d',45,'sim-1','FAILED',1798799827931,'80637677e5db36fc40a432dea6e03a4176b299e44e081b4dabc238076dbc45cc','{"id":"01a2d0d3-23b5-7000-bbb3-bb0b22be942d","name":"failed","robot":"sim-1","state":"FAILED","waitingFor":null,"error":{"kind":"FAILURE","message":"The tree returned FAILURE: AlwaysFailure::4 (tree.xml:1) failed","node":"AlwaysFailure::4","nodeId":4,"file":"tree.xml","line":1},"tickPeriodMs":10,"priority":0,"preempt":false,"timeoutMs":null,"createdBy":"anonymous","createdAt":"2027-01-01T10:37:07.896Z","startedAt":"2027-01-01T10:37:07.902Z","endedAt":"2027-01-01T10:37:07.931Z","finalEventId":2}','{"format":1,"progress":{"savedAt":1798799827933,"paused":false,"preempted":false,"ending":{"state":"FAILED","error":{"kind":"FAILURE","message":"The tree returned FAILURE: AlwaysFailure::4 (tree.xml:1) failed","node":"AlwaysFailure::4","nodeId":4,"file":"tree.xml","line":1}},"time":{"millis":28,"running":false},"active":{"millis":0,"running":false},"ticks":3,"skippedTicks":1,"overruns":0,"actions":[],"commands":[],"history":{"parts":3,"weight":489,"lastTick":28,"truncated":false}},"tree":{"size":4,"time":28,"runs":1,"wantsTick":false,"culprit":4,"blamedParent":0,"nodes":[{"id":1,"type":"Sequence","status":"FAILURE","counts":{"failure":1,"running":2,"saved":1}},{"id":2,"type":"ScanArea","last":"SUCCESS","counts":{"running":2,"saved":1,"success":1}},{"id":3,"type":"Script","last":"SUCCESS","counts":{"success":1}},{"id":4,"type":"AlwaysFailure","last":"FAILURE","counts":{"failure":1}}],"entries":[{"key":"n","version":1,"value":1.5}],"telemetry":[]}}');
CREATE TABLE recipes (
    hash    text primary key,
    used_at bigint not null,
    body    text not null
);
INSERT INTO "recipes" VALUES('4590eb969eb61dc72b44a3ed873125b2fc252adf00ad8836a7a1533b86127dbf',1798799826147,'{"files":{"library:ask":"<root BTCPP_format=\"4\"><BehaviorTree ID=\"Ask\"><AskOperator question=\"{item}\" options=\"yes;no\" answer=\"{said}\"/></BehaviorTree></root>","tree.xml":"<root BTCPP_format=\"4\" main_tree_to_execute=\"Main\"><BehaviorTree ID=\"Main\"><Sequence><Script code=\"count := 0\"/><Timeout msec=\"3600000\"><ForEach items=\"{bays}\" item=\"{bay}\"><Sequence><SubTree ID=\"Ask\" item=\"{bay}\" said=\"{said}\"/><Script code=\"count += LAPS\"/></Sequence></ForEach></Timeout></Sequence></BehaviorTree></root>"},"mainFile":"tree.xml","mainTree":null,"offer":{"mode":"NO_ROBOT","leaves":null},"constants":{"LAPS":3.0}}');
INSERT INTO "recipes" VALUES('2d0cd47e2eb304f7babce33bfeb63af77469bbcc7ae16aa72e323b40d1763825',1798799826916,'{"files":{"tree.xml":"<root BTCPP_format=\"4\" main_tree_to_execute=\"Main\"><BehaviorTree ID=\"Main\"><Sequence><ScanArea ms=\"1\" temperature=\"{t}\"/><ScanArea ms=\"1500\"/></Sequence></BehaviorTree></root>"},"mainFile":"tree.xml","mainTree":null,"offer":{"mode":"SIMULATED_ROBOT","leaves":[{"id":"DriveTo","kind":"action","ports":[{"name":"goal","direction":"input","type":""},{"name":"speed","direction":"input","type":"double","default":"10"},{"name":"distance","direction":"output","type":"double"}]},{"id":"Dock","kind":"action","ports":[]},{"id":"Charge","kind":"action","ports":[{"name":"target","direction":"input","type":"double","default":"100"}]},{"id":"PickUp","kind":"action","ports":[{"name":"item","direction":"input","type":"std::string","default":"box"}]},{"id":"DropOff","kind":"action","ports":[{"name":"item","direction":"output","type":"std::string"}]},{"id":"OpenDoor","kind":"action","ports":[{"name":"door","direction":"input","type":"std::string","default":"door"}]},{"id":"ScanArea","kind":"action","ports":[{"name":"ms","direction":"input","type":"unsigned int","default":"200"},{"name":"temperature","direction":"output","type":"double"}]},{"id":"TakePhoto","kind":"action","ports":[{"name":"photo","direction":"output","type":"std::string"}]},{"id":"Announce","kind":"action","ports":[{"name":"text","direction":"input","type":"std::string"}]},{"id":"BlockPath","kind":"action","ports":[{"name":"ms","direction":"input","type":"unsigned int","default":"1000"}]},{"id":"Work","kind":"action","ports":[{"name":"ms","direction":"input","type":"unsigned int","default":"100"},{"name":"fail","direction":"input","type":"bool","default":"false"},{"name":"value","direction":"input","type":""},{"name":"result","direction":"output","type":""}]},{"id":"PathClear","kind":"condition","ports":[]},{"id":"IsDocked","kind":"condition","ports":[]},{"id":"IsLoaded","kind":"condition","ports":[]}]},"constants":{"LAPS":3.0}}');
INSERT INTO "recipes" VALUES('8df8b89d399853057e8087e91c0f3ac9770d38a3901b2af565321c0c9cb81342',1798799827846,'{"files":{"tree.xml":"<root BTCPP_format=\"4\" main_tree_to_execute=\"Main\"><BehaviorTree ID=\"Main\"><ScanArea ms=\"1\"/></BehaviorTree></root>"},"mainFile":"tree.xml","mainTree":null,"offer":{"mode":"SIMULATED_ROBOT","leaves":[{"id":"DriveTo","kind":"action","ports":[{"name":"goal","direction":"input","type":""},{"name":"speed","direction":"input","type":"double","default":"10"},{"name":"distance","direction":"output","type":"double"}]},{"id":"Dock","kind":"action","ports":[]},{"id":"Charge","kind":"action","ports":[{"name":"target","direction":"input","type":"double","default":"100"}]},{"id":"PickUp","kind":"action","ports":[{"name":"item","direction":"input","type":"std::string","default":"box"}]},{"id":"DropOff","kind":"action","ports":[{"name":"item","direction":"output","type":"std::string"}]},{"id":"OpenDoor","kind":"action","ports":[{"name":"door","direction":"input","type":"std::string","default":"door"}]},{"id":"ScanArea","kind":"action","ports":[{"name":"ms","direction":"input","type":"unsigned int","default":"200"},{"name":"temperature","direction":"output","type":"double"}]},{"id":"TakePhoto","kind":"action","ports":[{"name":"photo","direction":"output","type":"std::string"}]},{"id":"Announce","kind":"action","ports":[{"name":"text","direction":"input","type":"std::string"}]},{"id":"BlockPath","kind":"action","ports":[{"name":"ms","direction":"input","type":"unsigned int","default":"1000"}]},{"id":"Work","kind":"action","ports":[{"name":"ms","direction":"input","type":"unsigned int","default":"100"},{"name":"fail","direction":"input","type":"bool","default":"false"},{"name":"value","direction":"input","type":""},{"name":"result","direction":"output","type":""}]},{"id":"PathClear","kind":"condition","ports":[]},{"id":"IsDocked","kind":"condition","ports":[]},{"id":"IsLoaded","kind":"condition","ports":[]}]},"constants":{"LAPS":3.0}}');
INSERT INTO "recipes" VALUES('80637677e5db36fc40a432dea6e03a4176b299e44e081b4dabc238076dbc45cc',1798799827896,'{"files":{"tree.xml":"<root BTCPP_format=\"4\" main_tree_to_execute=\"Main\"><BehaviorTree ID=\"Main\"><Sequence><ScanArea ms=\"1\"/><Script code=\"n := 1.5\"/><AlwaysFailure/></Sequence></BehaviorTree></root>"},"mainFile":"tree.xml","mainTree":null,"offer":{"mode":"SIMULATED_ROBOT","leaves":[{"id":"DriveTo","kind":"action","ports":[{"name":"goal","direction":"input","type":""},{"name":"speed","direction":"input","type":"double","default":"10"},{"name":"distance","direction":"output","type":"double"}]},{"id":"Dock","kind":"action","ports":[]},{"id":"Charge","kind":"action","ports":[{"name":"target","direction":"input","type":"double","default":"100"}]},{"id":"PickUp","kind":"action","ports":[{"name":"item","direction":"input","type":"std::string","default":"box"}]},{"id":"DropOff","kind":"action","ports":[{"name":"item","direction":"output","type":"std::string"}]},{"id":"OpenDoor","kind":"action","ports":[{"name":"door","direction":"input","type":"std::string","default":"door"}]},{"id":"ScanArea","kind":"action","ports":[{"name":"ms","direction":"input","type":"unsigned int","default":"200"},{"name":"temperature","direction":"output","type":"double"}]},{"id":"TakePhoto","kind":"action","ports":[{"name":"photo","direction":"output","type":"std::string"}]},{"id":"Announce","kind":"action","ports":[{"name":"text","direction":"input","type":"std::string"}]},{"id":"BlockPath","kind":"action","ports":[{"name":"ms","direction":"input","type":"unsigned int","default":"1000"}]},{"id":"Work","kind":"action","ports":[{"name":"ms","direction":"input","type":"unsigned int","default":"100"},{"name":"fail","direction":"input","type":"bool","default":"false"},{"name":"value","direction":"input","type":""},{"name":"result","direction":"output","type":""}]},{"id":"PathClear","kind":"condition","ports":[]},{"id":"IsDocked","kind":"condition","ports":[]},{"id":"IsLoaded","kind":"condition","ports":[]}]},"constants":{"LAPS":3.0}}');
CREATE TABLE replicas (
    id       text primary key,
    address  text not null,
    alive_at bigint not null
);
CREATE TABLE robots (
    id    text primary key,
    shard integer not null,
    spec  text not null
);
INSERT INTO "robots" VALUES('kept',6,'{"id":"kept","adapter":"sim"}');
CREATE TABLE secrets (
    name  text primary key,
    value text not null
);
CREATE TABLE shards (
    id         integer primary key,
    epoch      bigint not null,
    generation bigint not null,
    alive_at   bigint not null
);
INSERT INTO "shards" VALUES(0,1798799822,0,1798799830043);
INSERT INTO "shards" VALUES(1,1798799822,0,1798799830043);
INSERT INTO "shards" VALUES(2,1798799822,0,1798799830043);
INSERT INTO "shards" VALUES(3,1798799822,0,1798799830043);
INSERT INTO "shards" VALUES(4,1798799822,0,1798799830043);
INSERT INTO "shards" VALUES(5,1798799822,0,1798799830043);
INSERT INTO "shards" VALUES(6,1798799822,0,1798799830043);
INSERT INTO "shards" VALUES(7,1798799822,0,1798799830043);
INSERT INTO "shards" VALUES(8,1798799822,0,1798799830043);
INSERT INTO "shards" VALUES(9,1798799822,0,1798799830043);
INSERT INTO "shards" VALUES(10,1798799822,0,1798799830043);
INSERT INTO "shards" VALUES(11,1798799822,0,1798799830043);
INSERT INTO "shards" VALUES(12,1798799822,0,1798799830043);
INSERT INTO "shards" VALUES(13,1798799822,0,1798799830043);
INSERT INTO "shards" VALUES(14,1798799822,0,1798799830043);
INSERT INTO "shards" VALUES(15,1798799822,0,1798799830043);
INSERT INTO "shards" VALUES(16,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(17,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(18,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(19,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(20,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(21,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(22,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(23,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(24,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(25,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(26,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(27,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(28,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(29,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(30,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(31,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(32,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(33,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(34,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(35,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(36,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(37,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(38,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(39,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(40,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(41,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(42,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(43,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(44,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(45,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(46,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(47,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(48,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(49,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(50,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(51,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(52,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(53,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(54,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(55,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(56,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(57,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(58,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(59,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(60,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(61,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(62,1798799823,0,1798799830043);
INSERT INTO "shards" VALUES(63,1798799823,0,1798799830043);
CREATE TABLE trees (
    name       text not null,
    version    integer not null,
    created_at bigint not null,
    created_by text not null,
    sources    text not null,
    primary key (name, version)
);
INSERT INTO "trees" VALUES('ask',1,1798799825691,'anonymous','{"files":{"tree.xml":"<root BTCPP_format=\"4\"><BehaviorTree ID=\"Ask\"><AskOperator question=\"{item}\" options=\"yes;no\" answer=\"{said}\"/></BehaviorTree></root>"},"mainFile":"tree.xml","mainTree":null}');
CREATE INDEX "flyway_schema_history_s_idx" ON "flyway_schema_history" ("success");
CREATE INDEX robots_by_shard on robots (shard, id);
CREATE INDEX recipes_by_use on recipes (used_at);
CREATE INDEX missions_live on missions (shard, id) where ended_at is null;
CREATE INDEX missions_by_end on missions (ended_at) where ended_at is not null;
CREATE INDEX missions_by_state on missions ((state || ' ' || id));
CREATE INDEX missions_by_robot on missions ((robot || ' ' || id)) where robot is not null;
CREATE INDEX missions_by_state_and_robot on missions ((state || ' ' || robot || ' ' || id)) where robot is not null;
CREATE INDEX missions_by_recipe on missions (recipe);
CREATE INDEX claims_by_mission on claims (mission);
COMMIT;
