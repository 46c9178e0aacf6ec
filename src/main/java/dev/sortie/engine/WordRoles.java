package dev.sortie.engine;

import java.util.BitSet;

/** What a program's words are for, as far as that lets {@link StateCodec} forget differences that change nothing. */
final class WordRoles {
    private final Program program;
    private final int[] owners;
    private final BitSet ofPlugins = new BitSet();
    private final int[] runNumbers;
    private final int[] culprits;
    private final Layout.RunWord[] runWords;
    private final Layout.VersionWord[] versionWords;

    WordRoles(Program program) {
        Layout layout = program.layout();
        this.program = program;
        owners = new int[layout.words];
        for (int id = 1; id <= program.size(); id++) {
            Program.NodeInfo info = program.info(id);
            boolean plugin = !info.node().getClass().getName().startsWith(Node.class.getPackageName() + ".");
            if (!info.pure()) {
                throw opaque(id, "is not pure, so its result may depend on anything");
            }
            if (plugin && layout.watchers.get(id)) {
                throw opaque(id, "compares the versions of entries in a way of its own");
            }
            for (Layout.Field field : info.fields()) {
                if (field.kind() != Layout.Kind.CELL) {
                    owners[field.index()] = id;
                    ofPlugins.set(field.index(), plugin);
                }
            }
        }
        runNumbers =
                program.nodes(RemoteAction.class).mapToInt(action -> action.run).toArray();
        culprits = program.nodes(Finally.class).mapToInt(node -> node.culprit).toArray();
        // A guard can give a decorator a result without starting it, and its next tick then reads the old word.
        runWords = layout.runWords.stream()
                .filter(word -> program.node(word.node()) instanceof Action
                        || !program.node(word.node()).hasGuards())
                .toArray(Layout.RunWord[]::new);
        versionWords = layout.versionWords.toArray(Layout.VersionWord[]::new);
    }

    int owner(int word) {
        return owners[word];
    }

    /** A plug-in may compute with a deadline, where the built-in nodes only wait for it. */
    void requireBuiltIn(int word) {
        if (ofPlugins.get(word)) {
            throw opaque(owners[word], "keeps a time in a way of its own");
        }
    }

    /** Rewrites the words for a state in which every version is zero. */
    void normalize(TreeState state) {
        long[] words = state.words;
        for (int word : runNumbers) {
            words[word] = Math.min(words[word], 1);
        }
        for (int word : culprits) {
            words[word] = 0;
        }
        for (Layout.RunWord word : runWords) {
            Node node = program.node(word.node());
            if (node instanceof Action ? node.status(state) != Status.RUNNING : node.isIdle(state)) {
                words[word.word()] = 0;
            }
        }
        for (Layout.VersionWord word : versionWords) {
            words[word.word()] = words[word.word()] == word.entry().version(state.board) ? 0 : -1;
        }
    }

    private StateCodec.Opaque opaque(int id, String why) {
        return new StateCodec.Opaque(
                program.path(id) + " (" + program.definition(id).place() + ") " + why + ".");
    }
}
