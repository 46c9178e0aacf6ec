package dev.sortie.tree.load;

import static java.util.Objects.requireNonNull;

import dev.sortie.memory.HeapSize;
import dev.sortie.memory.Work;
import dev.sortie.script.Reference;
import dev.sortie.script.Script;
import dev.sortie.tree.Catalog;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.Place;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import dev.sortie.tree.Target;
import dev.sortie.tree.xml.Findings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides what a leaf that is not built in stands for, from the palettes and from what the target offers. */
final class LeafResolver {
    private final Target target;
    private final Map<String, NodeModel> palette;
    private final Map<String, Object> constants;
    private final Findings findings;
    private final Set<String> knownNames = new LinkedHashSet<>();
    private final Map<String, Resolution> resolved = new HashMap<>();

    /** A leaf's model, and the error that each of its uses gets. */
    private record Resolution(NodeModel model, @Nullable String code, String error) {
        Resolution(NodeModel model) {
            this(model, null, "");
        }
    }

    LeafResolver(Target target, Map<String, NodeModel> palette, Catalog catalog, Findings findings) {
        this.target = target;
        this.palette = palette;
        constants = catalog.constants();
        this.findings = findings;
        knownNames.addAll(target.leaves().keySet());
        catalog.models().values().stream()
                .filter(model -> model.kind().isLeaf())
                .forEach(model -> knownNames.add(model.id()));
        if (target.mode() != Target.Mode.REAL_ROBOT) {
            palette.values().stream()
                    .filter(model -> model.kind().isLeaf())
                    .forEach(model -> knownNames.add(model.id()));
        }
    }

    /** Resolves one use of a leaf. {@code written} is the kind that its tag gives, if any. */
    NodeModel resolve(String id, @Nullable NodeKind written, Place place) {
        Resolution resolution = resolved.computeIfAbsent(written + " " + id, unused -> {
            Resolution decided = decide(id, written, place);
            Work.count(2L * HeapSize.MAP + HeapSize.of(decided));
            return decided;
        });
        if (resolution.code() != null) {
            findings.error(resolution.code(), place, resolution.error());
        }
        return resolution.model();
    }

    private Resolution decide(String id, @Nullable NodeKind written, Place place) {
        NodeModel declared = palette.get(id);
        if (declared == null && written != null) {
            declared = NodeModel.of(id, written, "");
        }
        NodeModel offered = target.leaves().get(id);
        boolean scripted = declared != null && declared.script() != null;
        if (offered != null && (!scripted || target.mode().isDryRun())) {
            return merge(declared, offered);
        }
        if (declared != null && scripted && (target.mode() != Target.Mode.DRY_RUN || hasItsTelemetry(declared))) {
            return new Resolution(declared);
        }
        if (target.telemetry().contains(id) && (declared == null || declared.kind() == NodeKind.CONDITION)) {
            return merge(declared, NodeModel.of(id, NodeKind.CONDITION, ""));
        }
        NodeModel model = declared != null
                ? declared.withScript(null)
                : NodeModel.of(id, NodeKind.ACTION, "").with(NodeModel.Trait.UNDECLARED);
        return notOffered(model, declared != null, place);
    }

    private boolean hasItsTelemetry(NodeModel scripted) {
        return Script.parse(requireNonNull(scripted.script()), constants).reads().stream()
                .filter(name -> name.startsWith(Reference.TELEMETRY))
                .allMatch(name -> target.supplies(name.substring(Reference.TELEMETRY.length())));
    }

    private Resolution merge(@Nullable NodeModel declared, NodeModel offered) {
        if (declared == null) {
            return new Resolution(offered.with(NodeModel.Trait.ROBOT));
        }
        List<PortModel> ports = new ArrayList<>();
        for (PortModel port : declared.ports()) {
            PortModel robots = offered.port(port.name());
            PortType type = port.type() == PortType.ANY && robots != null ? robots.type() : port.type();
            ports.add(new PortModel(
                    port.name(), port.direction(), type, port.fallback(), port.required(), port.description()));
        }
        offered.ports().stream()
                .filter(port -> declared.port(port.name()) == null)
                .forEach(ports::add);
        NodeModel model = offered.withPorts(ports).with(NodeModel.Trait.ROBOT).withMarksOf(declared);
        if (declared.kind() == offered.kind() || target.mode().isDryRun()) {
            return new Resolution(model);
        }
        return new Resolution(
                model,
                "leaf-kind",
                "The file has '" + model.id() + "' as <" + declared.kind().tag() + ">, but the robot offers it as <"
                        + offered.kind().tag() + ">.");
    }

    private Resolution notOffered(NodeModel model, boolean declared, Place place) {
        String leaf = "'" + model.id() + "'";
        NodeModel robots = model.with(NodeModel.Trait.ROBOT);
        return switch (target.mode()) {
            case REAL_ROBOT ->
                new Resolution(robots, "unknown-leaf", "The robot does not offer " + leaf + "." + hint(model));
            case NO_ROBOT ->
                declared
                        ? new Resolution(
                                robots, "needs-robot", leaf + " is a robot's leaf, and the mission names no robot.")
                        : new Resolution(
                                robots,
                                "unknown-leaf",
                                leaf + " is not a built-in node, and the mission names no robot that could offer it."
                                        + hint(model));
            case VALIDATION, UNHEARD_ROBOT -> {
                if (!declared) {
                    findings.warning(
                            "undeclared-leaf",
                            place,
                            leaf + " is not built in and no palette declares it, so the robot must offer it."
                                    + hint(model));
                }
                yield new Resolution(robots);
            }
            case SIMULATED_ROBOT, DRY_RUN, DRY_RUN_WITH_TELEMETRY -> {
                findings.warning("stand-in", place, leaf + " is not simulated and succeeds at once." + hint(model));
                yield new Resolution(robots.with(NodeModel.Trait.STAND_IN));
            }
        };
    }

    private String hint(NodeModel model) {
        return knownNames.contains(model.id()) ? "" : findings.hint(model.id(), knownNames);
    }
}
