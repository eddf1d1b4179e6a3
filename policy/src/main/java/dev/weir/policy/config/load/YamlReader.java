package dev.weir.policy.config.load;

import dev.weir.model.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/** Turns the text of one file into {@link Yaml}. */
final class YamlReader {
    private static final int MOST_VALUES = 1_000_000;
    private static final LoadSettings SETTINGS = LoadSettings.builder()
            .setSchema(new FailsafeSchema())
            .setAllowNonScalarKeys(true)
            .setMaxAliasesForCollections(Integer.MAX_VALUE)
            .build();

    private final String file;
    private final Mistakes mistakes;
    private int values;

    YamlReader(String file, Mistakes mistakes) {
        this.file = file;
        this.mistakes = mistakes;
    }

    Yaml read(String text) {
        var top = new Place(file, 1);
        try {
            return new Compose(SETTINGS)
                    .composeString(Environment.mask(text))
                    .map(root -> convert(root, 0))
                    .orElseGet(() -> new Yaml.Mapping(top, Map.of()));
        } catch (MarkedYamlEngineException e) {
            return syntaxError(e, text);
        } catch (ReaderException e) {
            long breaks = text.codePoints()
                    .limit(e.getPosition())
                    .filter(c -> c == '\n')
                    .count();
            return broken(
                    new Place(file, (int) breaks + 1),
                    "there is a control character. Remove it, and save the file as UTF-8");
        } catch (YamlEngineException | StackOverflowError e) {
            return broken(top, "the file is too large or too deep, or an alias contains itself. Simplify it");
        }
    }

    private Yaml convert(Node node, int depth) {
        if (++values > MOST_VALUES || depth > Json.DEEPEST) {
            throw new YamlEngineException("aliases expand without end");
        }
        Place place = place(node.getStartMark());
        if (node instanceof ScalarNode scalar) {
            return new Yaml.Scalar(place, Environment.unmask(scalar.getValue()), scalar.isPlain(), false);
        }
        if (node instanceof SequenceNode sequence) {
            return new Yaml.Sequence(
                    place,
                    sequence.getValue().stream()
                            .map(item -> convert(item, depth + 1))
                            .toList());
        }
        return mapping((MappingNode) node, place, depth);
    }

    private Yaml mapping(MappingNode node, Place place, int depth) {
        Map<String, Yaml.Entry> entries = new LinkedHashMap<>();
        List<Yaml> merged = new ArrayList<>();
        for (NodeTuple pair : node.getValue()) {
            if (!(pair.getKeyNode() instanceof ScalarNode key)) {
                return broken(place, "YAML reads {{ as a mapping. Put the value in quotes");
            }
            var entry = new Yaml.Entry(place(key.getStartMark()), convert(pair.getValueNode(), depth + 1));
            if (key.isPlain() && key.getValue().equals("<<")) {
                merged.addAll(entry.value() instanceof Yaml.Sequence list ? list.items() : List.of(entry.value()));
                continue;
            }
            Yaml.Entry first = entries.putIfAbsent(Environment.unmask(key.getValue()), entry);
            if (first != null) {
                mistakes.add(
                        entry.place(),
                        "the key " + Mistakes.quote(key.getValue()) + " is already on line "
                                + first.place().line() + ". Keep one of them");
            }
        }
        for (Yaml source : merged) {
            if (source instanceof Yaml.Mapping defaults) {
                defaults.entries().forEach(entries::putIfAbsent);
            } else {
                mistakes.add(source.place(), "only a mapping can be merged. Write <<: *anchor");
            }
        }
        return new Yaml.Mapping(place, entries);
    }

    /** The parser's own message shows the line, which may hold a key, so only its first words are passed on. */
    private Yaml syntaxError(MarkedYamlEngineException e, String text) {
        String problem = String.valueOf(e.getProblem()).replaceFirst("(alias|tag handle) .*", "$1");
        // What is never closed is noticed much later than where it went wrong.
        boolean unclosed = problem.matches(".*(end of stream|stream end|could not find|expected ',' or).*");
        Place place = place(unclosed ? e.getContextMark().or(e::getProblemMark) : e.getProblemMark());
        boolean tab = text.lines().skip(place.line() - 1L).limit(1).anyMatch(line -> line.matches(" *\t.*"));
        return broken(
                place,
                tab
                        ? "a tab is used for indentation. Use spaces"
                        : "not valid YAML: " + problem
                                + ". Check the indentation, and quote a value that holds \": \" or starts with a symbol");
    }

    private Yaml broken(Place place, String mistake) {
        mistakes.add(place, mistake);
        return new Yaml.Broken(place);
    }

    private Place place(Optional<Mark> mark) {
        return new Place(file, mark.map(Mark::getLine).orElse(0) + 1);
    }
}
