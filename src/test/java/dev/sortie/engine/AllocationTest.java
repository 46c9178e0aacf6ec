package dev.sortie.engine;

import static dev.sortie.engine.Status.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AllocationTest {
    private static final int TICKS = 5000;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<Clear/>",
                "<Above level='{n}'/>",
                "<Inverter><AlwaysSuccess/></Inverter>",
                "<Script code='n = n * 1.0001 + (n > 2 ? 1 : 0); flag := n > 1; copy := mode'/>",
                "<Script code='n += digits * 2 - order.size + (order.stops.0 &amp; 1)'/>",
                "<ScriptCondition code=\"0 &lt; n &lt; digits || mode != 'go'\"/>",
                "<SetBlackboard output_key='n' value='2.5'/>",
                "<Switch2 variable='{digits}' case_1='go' case_2='12.5'><Drive/><AlwaysSuccess/><Drive/></Switch2>",
                "<Repeat num_cycles='{forever}'><AlwaysSuccess _post='n += 1'/></Repeat>",
                "<Throttle min_interval_ms='20'><Sleep msec='30'/></Throttle>",
                "<Timeout msec='15'><Sleep msec='100'/></Timeout>",
                "<ForEach items='[\"a\", \"b\"]' item='{mode}' index='{n}'><AlwaysSuccess/></ForEach>",
            })
    void aTickThatStartsNothingAllocatesNothing(String node) {
        TestRun run = new TestRun("<Parallel><Drive/><KeepRunningUntilFailure><ForceSuccess>" + node
                        + "</ForceSuccess></KeepRunningUntilFailure></Parallel>")
                .write(
                        "{'n': 1, 'mode': 'go', 'digits': '12.5', 'forever': -1, 'order': {'size': 300, 'stops': [700]}}");
        run.state.setTelemetry("Clear", true);
        run.state.setTelemetry("battery", 50.0);
        ThreadMXBean thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long allocated = 0;
        // The first round loads classes and makes what a mission makes only once.
        for (int round = 0; round < 2; round++) {
            allocated = -thread.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < TICKS; i++) {
                run.tickAt(run.state.now() + 10);
            }
            allocated += thread.getCurrentThreadAllocatedBytes();
        }
        assertThat(run.state.status(1)).isEqualTo(RUNNING);
        assertThat(allocated / TICKS).as("bytes a tick").isZero();
    }
}
