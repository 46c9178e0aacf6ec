package dev.sortie.engine.nodes.http;

import static dev.sortie.engine.nodes.http.RequestParts.BODY;
import static dev.sortie.engine.nodes.http.RequestParts.HEADERS;
import static dev.sortie.engine.nodes.http.RequestParts.METHOD;
import static dev.sortie.engine.nodes.http.RequestParts.PATH;
import static dev.sortie.engine.nodes.http.RequestParts.QUERY;
import static dev.sortie.engine.nodes.http.RequestParts.SERVICE;
import static dev.sortie.engine.nodes.http.RequestParts.TIMEOUT;
import static java.util.Objects.requireNonNull;

import dev.sortie.engine.ActionTarget;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.NodeTypes;
import dev.sortie.engine.Output;
import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TreeState;
import dev.sortie.script.Reference;
import dev.sortie.script.ScriptException;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.Placeholders;
import dev.sortie.tree.Port;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Calls a service that the configuration names. It fills in and checks the request when it starts, so a simulation
 * refuses what a mission would. The mission sends it.
 */
public final class HttpRequest extends RemoteAction {
    public static final String RESPONSE = "response";
    public static final String STATUS = "status";

    static final String ID = "HttpRequest";

    public static final List<NodeType> TYPES = List.of(NodeType.of(
            NodeModel.of(
                            ID,
                            NodeKind.ACTION,
                            "Calls an outside service, and succeeds if that answers with 2xx.",
                            PortModel.required(SERVICE, PortType.TEXT, "A name under sortie.services."),
                            PortModel.optional(
                                    METHOD, PortType.TEXT, "GET", "GET, POST, PUT, PATCH, DELETE, HEAD or OPTIONS."),
                            PortModel.optional(
                                    PATH, PortType.TEXT, null, "Below the service's URL, such as /pallets/{id}."),
                            PortModel.optional(QUERY, PortType.ANY, null, "An object of parameters."),
                            PortModel.optional(HEADERS, PortType.ANY, null, "An object of further headers."),
                            PortModel.optional(
                                    BODY, PortType.ANY, null, "Text is sent as it is, and all else as JSON."),
                            PortModel.optional(
                                    TIMEOUT, PortType.UNSIGNED, "0", "How long to wait; 0 is the service's timeout."),
                            PortModel.output(
                                    RESPONSE, PortType.ANY, "The reply: a value if it is JSON, and else text."),
                            PortModel.output(STATUS, PortType.INTEGER, "The reply's status, or 0 if there was none."))
                    .with(NodeModel.Trait.PURE)
                    .with(NodeModel.Trait.YIELDS_NAME),
            HttpRequest::new,
            HttpRequest::problem));

    private static final List<String> TEMPLATES = List.of(PATH, QUERY, HEADERS, BODY);

    private final NodeDefinition definition;
    private final Map<String, Reference> entries = new HashMap<>();
    private final boolean idempotent;
    private final Output response;
    private final Output status;
    private final int deadline;

    private HttpRequest(NodeContext context) {
        super(context);
        definition = context.definition();
        TEMPLATES.stream()
                .flatMap(port -> Placeholders.keys(definition.literal(port)))
                .forEach(key -> entries.computeIfAbsent(key, context::entry));
        Object method = definition.literal(METHOD);
        idempotent = method != null && RequestParts.isIdempotent(RequestParts.method(method));
        response = context.output(RESPONSE);
        status = context.output(STATUS);
        deadline = context.runWord("deadline");
    }

    public static boolean isIn(Program program) {
        return program.nodeTypes().contains(ID + NodeTypes.BUILT_IN);
    }

    @Override
    public ActionTarget target() {
        return ActionTarget.SERVICE;
    }

    /** A new run has a new Idempotency-Key, so it does not matter here whether the service honours those. */
    @Override
    public boolean isRepeatable() {
        return idempotent;
    }

    /** The path that was sent is encoded, so it differs from its entry without being stale. */
    @Override
    public List<String> staleInputs(TreeState state, Map<String, Object> sent) {
        return super.staleInputs(state, sent).stream()
                .filter(port -> !port.equals(PATH))
                .toList();
    }

    /** For an exploration, which follows only timers that are in the state. Zero is none. A mission times its own calls. */
    public void setTimer(TreeState state, long millis) {
        state.set(deadline, millis == 0 ? 0 : state.after(millis));
    }

    /** Whether the tree has a use for the reply's body. */
    public boolean keepsResponse() {
        return definition.ports().containsKey(RESPONSE);
    }

    @Override
    protected @Nullable String readInputs(TreeState state, @Nullable Object[] values) {
        String refusal = super.readInputs(state, values);
        if (refusal == null) {
            try {
                Map<String, Object> inputs = filled(definition, inputs(values), key -> value(state, key));
                RequestParts.of(inputs);
                replaceInputs(values, inputs);
            } catch (ScriptException e) {
                refusal = "not sent: " + e.getMessage();
            }
        }
        if (refusal != null) {
            // What an earlier call left there must not pass for this one's answer.
            status.setWhole(state, 0);
            response.set(state, "");
        }
        return refusal;
    }

    private Object value(TreeState state, String key) {
        Reference entry = requireNonNull(entries.get(key));
        Object value = entry.get(state.board());
        if (value == null) {
            throw new ScriptException(entry.whyUnset());
        }
        return value;
    }

    /** Only literals are templates. What comes from an entry is never searched for placeholders. */
    private static Map<String, Object> filled(
            NodeDefinition node, Map<String, Object> inputs, Function<String, Object> entries) {
        for (String port : TEMPLATES) {
            Object literal = node.literal(port);
            if (port.equals(PATH) && literal == null) {
                inputs.computeIfPresent(port, (unused, path) -> RequestTarget.ofValue(requireText(path)));
            } else if (RequestParts.given(literal) == null) {
                inputs.remove(port, literal);
            } else if (port.equals(PATH)) {
                inputs.put(
                        port, RequestTarget.ofTemplate(String.valueOf(literal).strip(), entries));
            } else {
                inputs.put(port, JsonTemplate.fill(requireNonNull(literal), entries));
            }
        }
        return inputs;
    }

    private static String requireText(Object path) {
        if (RequestParts.given(path) == null) {
            throw new ScriptException("the path is empty");
        }
        return path.toString();
    }

    /** Tries the literals, with a harmless value for each entry. */
    private static @Nullable String problem(NodeDefinition node) {
        Map<String, Object> inputs = new HashMap<>(Map.of(METHOD, "POST"));
        for (Port port : node.ports().values()) {
            if (port.literal() != null) {
                inputs.put(port.name(), port.literal());
            } else if (StringUtils.containsAny(port.key(), '{', '}')) {
                return "The port '" + port.name() + "' begins and ends with a brace, so it names one entry."
                        + (port.name().equals(PATH) ? " Begin it with a slash." : "");
            }
        }
        if (inputs.get(SERVICE) instanceof String service && service.isBlank()) {
            return "'" + ID + "' needs the port '" + SERVICE + "'.";
        }
        if (inputs.get(BODY) instanceof String text
                && Placeholders.keys(text).findAny().isPresent()) {
            return "A body of text cannot hold entries, as Sortie does not know how to escape them. Write"
                    + " json:{\"name\": \"{entry}\"}, or put the whole text into one entry.";
        }
        if (node.ports().containsKey(BODY)) {
            inputs.putIfAbsent(BODY, "x");
        }
        try {
            RequestParts.of(filled(node, inputs, key -> "x"));
            return null;
        } catch (ScriptException e) {
            return StringUtils.capitalize(e.getMessage()) + ".";
        }
    }
}
