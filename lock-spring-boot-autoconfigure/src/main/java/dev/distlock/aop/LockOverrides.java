package dev.distlock.aop;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;

/** The {@code distributed-lock.locks.<name>.*} properties, and which lock each has turned out to be for. */
final class LockOverrides {

    /** In order of precedence. */
    private final Map<OverrideProperty, Setting> settings = new LinkedHashMap<>();

    private final Map<OverrideProperty, String> usedBy = new ConcurrentHashMap<>();

    /** Throws {@link InvalidLockAnnotationException} for those that could work with no annotation. */
    LockOverrides(Environment environment, UnaryOperator<String> placeholders) {
        Findings findings = new Findings();
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            if (source instanceof IterableConfigurationPropertySource names) {
                names.forEach(name -> read(source, name, findings));
            }
        }
        settings.keySet().stream()
                .collect(Collectors.groupingBy(
                        property -> List.of(property.lock(), property.exact()),
                        Collectors.mapping(settings::get, Collectors.toList())))
                .values()
                .forEach(ofOneLock ->
                        Setting.combine(ofOneLock, placeholders, problem -> findings.add("Its override", problem)));
        findings.throwIfAny();
    }

    private void read(ConfigurationPropertySource source, ConfigurationPropertyName name, Findings findings) {
        try {
            OverrideProperty.parse(name.toString()).ifPresent(property -> {
                Object value =
                        requireNonNull(source.getConfigurationProperty(name)).getValue();
                settings.putIfAbsent(property, new Setting(property.term(), name.toString(), value.toString()));
            });
        } catch (IllegalArgumentException e) {
            findings.add(name, requireNonNull(e.getMessage()));
        }
    }

    Map<Term, Setting> of(String name, Consumer<String> problems) {
        Map<Term, Setting> found = new EnumMap<>(Term.class);
        settings.forEach((property, setting) -> {
            if (property.isFor(name)) {
                found.putIfAbsent(property.term(), setting);
                String first = usedBy.computeIfAbsent(property, unused -> name);
                if (!first.equals(name)) {
                    problems.accept(setting.source() + " could mean '" + first + "' or '" + name + "'. "
                            + OverrideProperty.BRACKETS);
                }
            }
        });
        return found;
    }

    /** The properties that no annotation has asked for so far. */
    List<String> unused() {
        return settings.entrySet().stream()
                .filter(entry -> !usedBy.containsKey(entry.getKey()))
                .map(entry -> entry.getValue().source())
                .toList();
    }
}
