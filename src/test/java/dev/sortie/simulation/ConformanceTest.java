package dev.sortie.simulation;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class ConformanceTest {
    private final Simulator simulator = new Simulator(ConformanceCase.PROGRAMS, Simulator.BUDGET);

    @TestFactory
    Stream<DynamicTest> givesTheExpectedAnswerWithSkippingOffAndOn() {
        return ConformanceCase.all()
                .map(example -> dynamicTest(example.name(), () -> {
                    example.verify(simulator.run(example.sources(), example.scenario(false)));
                    example.verify(simulator.run(example.sources(), example.scenario(true)));
                }));
    }
}
