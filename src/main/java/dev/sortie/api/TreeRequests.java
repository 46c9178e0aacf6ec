package dev.sortie.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.common.Refusal;
import dev.sortie.executor.Pools;
import dev.sortie.library.TreeLibrary;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.Measured;
import dev.sortie.memory.Work;
import dev.sortie.model.LibraryTree;
import dev.sortie.request.JsonBody;
import dev.sortie.request.TreeBody;
import dev.sortie.script.Values;
import dev.sortie.tree.Sources;
import dev.sortie.tree.xml.TreeText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Reads a request that brings a tree: as the file itself, as an upload of a project's files, or as JSON. */
@Component
final class TreeRequests {
    private static final String TREE = "tree";
    private static final String BLACKBOARD = "blackboard";

    /** The request's fields, and the files that it sent, if any. */
    record Sent<T extends TreeBody>(T fields, @Nullable Sources files) implements Measured {
        @Override
        public long heapBytes() {
            // The files repeat the texts among the fields.
            return HeapSize.of(fields) + HeapSize.of(files) - HeapSize.of(fields.tree()) - HeapSize.of(fields.files());
        }
    }

    /** A tree with all that it takes from the library. */
    record Resolved(Sources sources, @Nullable LibraryTree libraryTree, List<LibraryTree> libraryTrees) {}

    private final TreeLibrary library;
    private final Executor compiler;

    TreeRequests(TreeLibrary library, Pools pools) {
        this.library = library;
        compiler = pools.compiler();
    }

    /** The result comes on a thread that may compile and block. {@code ownParameters} are the caller's to read. */
    <T extends TreeBody> Mono<Sent<T>> read(ServerWebExchange exchange, Class<T> type, String... ownParameters) {
        ServerHttpRequest request = exchange.getRequest();
        Map<String, List<String>> query = new LinkedHashMap<>(request.getQueryParams());
        Stream.of(ownParameters).forEach(query::remove);
        MediaType content = request.getHeaders().getContentType();
        if (MediaType.MULTIPART_FORM_DATA.includes(content)) {
            return Bodies.bytes(request, compiler)
                    .flatMap(body -> Upload.readAll(request, body))
                    .map(uploads -> Bodies.kept(exchange, () -> fromUploads(query, uploads, type)));
        }
        boolean json = Bodies.isJson(content);
        if (!json && !Bodies.isXml(content)) {
            return Mono.error(
                    Bodies.wrongType(
                            request,
                            "Send a tree file as application/xml, a project's files as multipart/form-data, or JSON as application/json."));
        }
        return Bodies.bytes(request, compiler).map(body -> {
            if (Bodies.startsWith(body, json ? "<" : "{")) {
                throw Bodies.wrongType(
                        request,
                        json
                                ? "The body is XML: send it as application/xml."
                                : "The body is JSON: send it as application/json.");
            }
            return Bodies.kept(exchange, () -> {
                Map<String, @Nullable Object> fields = json ? JsonBody.object(body) : new LinkedHashMap<>();
                if (!json) {
                    fields.put(TREE, TreeText.decode(body, Bodies.charset(content)));
                }
                return sent(bind(query, fields, type));
            });
        });
    }

    /** For fields that came without an upload. */
    static <T extends TreeBody> Sent<T> sent(T fields) {
        return new Sent<>(fields, sources(fields, Map.of(), null));
    }

    /** May block. */
    Resolved resolve(Sent<?> sent) {
        TreeBody fields = sent.fields();
        Sources files = sent.files();
        String name = fields.treeName();
        if (name == null) {
            if (files == null || fields.treeVersion() != null) {
                throw new JsonBody.Invalid(
                        files == null
                                ? "The request has no tree. Give 'tree', 'files' or 'treeName'."
                                : "'treeVersion' needs 'treeName'.");
            }
            return complete(files, null);
        }
        if (files != null) {
            throw new JsonBody.Invalid("Give either 'treeName' or the tree's files, not both.");
        }
        return fromLibrary(name, fields.treeVersion(), fields.mainTree());
    }

    /** May block. */
    Resolved fromLibrary(String name, @Nullable Integer version, @Nullable String chosenTree) {
        TreeLibrary.Entry entry;
        try {
            entry = library.entry(name, version);
        } catch (Refusal unknown) {
            throw Refusal.invalid(String.valueOf(unknown.getMessage()));
        }
        Sources stored = entry.sources();
        String mainTree = chosenTree != null ? chosenTree : stored.mainTree();
        return complete(
                new Sources(stored.files(), stored.mainFile(), mainTree),
                new LibraryTree(entry.name(), entry.version()));
    }

    /** May block. {@code own} is the library tree that the files are, if any. */
    Resolved complete(Sources files, @Nullable LibraryTree own) {
        TreeLibrary.Completed whole = library.complete(files);
        Stream<LibraryTree> used = whole.used().stream().map(entry -> new LibraryTree(entry.name(), entry.version()));
        return new Resolved(
                whole.sources(),
                own,
                Stream.concat(Stream.ofNullable(own), used).distinct().toList());
    }

    private static <T extends TreeBody> Sent<T> fromUploads(
            Map<String, List<String>> query, List<Upload> uploads, Class<T> type) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        Map<String, String> files = new LinkedHashMap<>();
        List<String> mainFiles = new ArrayList<>();
        for (Upload upload : uploads) {
            boolean isFile = upload.name().equals(TREE)
                    || (upload.file() != null && !upload.name().equals(BLACKBOARD));
            Work.count(HeapSize.text(upload.bytes().length));
            if (!isFile) {
                option(fields, upload.name(), new String(upload.bytes(), requireNonNullElse(upload.charset(), UTF_8)));
                continue;
            }
            String file = StringUtils.defaultIfEmpty(upload.file(), Sources.UNNAMED);
            if (files.put(file, TreeText.decode(file, upload.bytes(), upload.charset())) != null) {
                throw new JsonBody.Invalid(
                        "Two files are named " + Values.describe(file) + ". Give each its path as its file name.");
            }
            if (upload.name().equals(TREE)) {
                mainFiles.add(file);
            }
        }
        T bound = bind(query, fields, type);
        return new Sent<>(bound, sources(bound, files, mainFiles.size() == 1 ? mainFiles.get(0) : null));
    }

    private static <T> T bind(Map<String, List<String>> query, Map<String, @Nullable Object> fields, Class<T> type) {
        query.forEach(
                (name, values) -> values.forEach(value -> option(fields, name, requireNonNullElse(value, "true"))));
        return JsonBody.bind(fields, type);
    }

    /** Whether a query or a form gives a field as JSON. */
    static boolean isJsonInQuery(String field) {
        return Set.of(BLACKBOARD, "labels", "pool", "actions", "conditions").contains(field);
    }

    private static void option(Map<String, @Nullable Object> fields, String name, String text) {
        Object value = isJsonInQuery(name) ? object(name, text) : text;
        // An empty value gives none, but its name must still be known.
        fields.putIfAbsent(name, null);
        Object earlier = text.isEmpty() ? null : fields.put(name, value);
        if (earlier != null && !String.valueOf(earlier).equals(String.valueOf(value))) {
            throw new JsonBody.Invalid(Values.describe(name) + " is given twice, with different values.");
        }
    }

    private static Map<String, @Nullable Object> object(String name, String text) {
        try {
            return JsonBody.object(text.getBytes(UTF_8));
        } catch (JsonBody.Invalid e) {
            throw new JsonBody.Invalid(
                    Values.describe(name) + " takes a JSON object, also in a query or a form. " + e.getMessage());
        }
    }

    private static @Nullable Sources sources(
            TreeBody fields, Map<String, String> uploaded, @Nullable String mainUpload) {
        Map<String, String> files = new LinkedHashMap<>(uploaded);
        files.putAll(requireNonNullElse(fields.files(), Map.of()));
        String mainFile = mainUpload;
        String tree = fields.tree();
        if (tree != null) {
            // The tree may be among the files too, and then goes by that name.
            mainFile = files.keySet().stream()
                    .filter(file -> tree.equals(files.get(file)))
                    .findFirst()
                    .orElseGet(() -> Stream.iterate(Sources.UNNAMED, file -> "_" + file)
                            .filter(file -> !files.containsKey(file))
                            .findFirst()
                            .orElseThrow());
            files.put(mainFile, tree);
        }
        return files.isEmpty() ? null : new Sources(files, mainFile, fields.mainTree());
    }
}
