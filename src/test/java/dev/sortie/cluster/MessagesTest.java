package dev.sortie.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.memory.MemoryBudget;
import dev.sortie.memory.Reservation;
import org.json.JSONException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.skyscreamer.jsonassert.JSONAssert;

/** Replicas of two releases talk to each other during a rolling upgrade, so these texts of 0.1.0 must stay readable. */
class MessagesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'Ping':{}}",
                "{'GetMission':{'id':'m'}}",
                "{'GetTree':{'id':'m'}}",
                "{'GetEvents':{'id':'m','seen':7}}",
                "{'Give':{'id':'m','command':'PAUSE','by':'ops'}}",
                "{'Write':{'id':'m','entries':{'a':1},'by':'ops'}}",
                "{'Merge':{'id':'m','patch':{'a':null},'by':'ops'}}",
                "{'Reply':{'id':'m','question':'m-1','answer':'yes','by':'ops'}}",
                "{'PutRobot':{'robot':{'id':'r','adapter':'sim'},'by':'ops'}}",
                "{'DeleteRobot':{'id':'r','by':'ops'}}",
                "{'ReleaseRobot':{'id':'r','by':'ops'}}",
                "{'GetRobot':{'id':'r'}}",
                "{'GetOffer':{'robot':'r'}}",
                "{'GetRobots':{'shards':[3]}}",
                "{'Submit':{'submission':{'sources':{'files':{'tree.xml':'x'},'mainFile':'tree.xml'},'robot':'r','blackboard':{},"
                        + "'tickPeriodMs':10,'priority':2,'preempt':true,'by':'ops'}}}"
            })
    void aCallKeepsItsNameAndFields(String sample) throws JSONException {
        String json = sample.replace('\'', '"');

        Reservation memory = new MemoryBudget(1 << 30).reserve(MemoryBudget.Use.MESSAGES);
        byte[] again = Messages.write(Messages.request(json.getBytes(UTF_8), memory), memory);

        JSONAssert.assertEquals(json, new String(again, UTF_8), false);
    }
}
