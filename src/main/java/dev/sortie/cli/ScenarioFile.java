package dev.sortie.cli;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.api.SimulationRequest;
import dev.sortie.tree.Spelling;
import jakarta.validation.Validation;
import jakarta.validation.ValidatorFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import org.hibernate.validator.messageinterpolation.ParameterMessageInterpolator;
import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.json.JsonMapper;

/** Reads a scenario, which has the fields of {@code POST /simulations}. */
final class ScenarioFile {
    static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .build();

    /** Held here, since the level of a logger that nobody holds is forgotten. */
    private static final Logger VALIDATOR_LOG = Logger.getLogger("org.hibernate.validator");

    private ScenarioFile() {}

    static SimulationRequest empty() {
        return JSON.readValue("{}", SimulationRequest.class);
    }

    static SimulationRequest read(Path file) {
        SimulationRequest request;
        try {
            request = JSON.readValue(TreeFiles.bytes(file), SimulationRequest.class);
        } catch (JacksonException e) {
            TokenStreamLocation location = e.getLocation();
            boolean located =
                    location != null && location.getLineNr() > 0 && !(e instanceof UnrecognizedPropertyException);
            throw new UnusableInput(file + (located ? ":" + location.getLineNr() : "") + ": " + describe(e));
        }
        if (request == null) {
            throw new UnusableInput(file + ": a scenario is a JSON object");
        }
        // Through Logback, the validator would write its version into the JSON on standard output.
        System.setProperty("org.jboss.logging.provider", "jdk");
        VALIDATOR_LOG.setLevel(Level.WARNING);
        try (ValidatorFactory factory = Validation.byDefaultProvider()
                .configure()
                .ignoreXmlConfiguration()
                .messageInterpolator(new ParameterMessageInterpolator())
                .buildValidatorFactory()) {
            List<String> faults = factory.getValidator().validate(request).stream()
                    .map(fault ->
                            fault.getPropertyPath().toString().replaceAll("\\.<[^>]*>", "") + " " + fault.getMessage())
                    .sorted()
                    .toList();
            if (!faults.isEmpty()) {
                throw new UnusableInput(file + ": " + String.join("; ", faults));
            }
        }
        return request;
    }

    private static String describe(JacksonException problem) {
        String field = problem.getPath().stream()
                .map(step -> requireNonNullElse(step.getPropertyName(), String.valueOf(step.getIndex())))
                .collect(Collectors.joining("."));
        if (problem instanceof UnrecognizedPropertyException unknown) {
            return "there is no field '" + field + "'."
                    + Spelling.hint(
                            unknown.getPropertyName(),
                            unknown.getKnownPropertyIds().stream()
                                    .map(String::valueOf)
                                    .sorted()
                                    .toList());
        }
        return (field.isEmpty() ? "" : field + ": ") + problem.getOriginalMessage();
    }
}
