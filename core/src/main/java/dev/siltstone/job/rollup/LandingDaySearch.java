package dev.siltstone.job.rollup;

import dev.siltstone.Fanout;
import dev.siltstone.config.LakeConfig;
import dev.siltstone.config.Landing;
import dev.siltstone.config.Selection;
import dev.siltstone.lake.DateFolder;
import dev.siltstone.lake.LakeLister;
import dev.siltstone.lake.OtherWriterCheck;
import dev.siltstone.lake.Table;
import dev.siltstone.lake.TableFilter;
import dev.siltstone.report.Folder;
import dev.siltstone.report.NoteReason;
import dev.siltstone.report.SearchResult;
import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the days of a landing that are to be rolled up. */
public final class LandingDaySearch {
    private static final Pattern HOUR = Pattern.compile("(?i)(?:\\w*_)?(?:hour|hr|hh|h)=\\d\\d?|[01]\\d|2[0-3]");

    private final ObjectStore store;
    private final LakeConfig config;
    private final Fanout requests;
    private final Landing landing;
    private final Table table;

    public LandingDaySearch(ObjectStore store, LakeConfig config, Fanout requests, Landing landing) {
        this.store = store;
        this.config = config;
        this.requests = requests;
        this.landing = landing;
        this.table = new Table(landing.name(), landing.from());
    }

    /** A landing folder, and where its lines go. */
    public record Day(Folder folder, RollupTarget target) {}

    /**
     * The selected days, oldest first, except those whose folder in the target is excluded. Hours that go into their day's
     * folder are followed by that day, even if it has no files of its own.
     */
    public SearchResult<Day> days(Selection selection, Instant now) {
        OtherWriterCheck check = OtherWriterCheck.ofLanding(store, config, landing);
        TableFilter filter = new TableFilter(config, selection);
        return check.screen(() -> {
                    SearchResult<Folder> folders = new LakeLister(store, config, requests)
                            .folders(table, selection, now, check)
                            .filter(folder -> !isExcluded(filter, landing.inTarget(folder.location())))
                            .filter(folder -> selection.date() != null || !waitsForItsDay(folder.location(), now));
                    List<Day> days = withTargets(folders.items());
                    requests.forEach(
                            days.stream()
                                    .map(day -> day.target().destination())
                                    .distinct()
                                    .toList(),
                            destination -> check.accept(store.list(destination, Listing.Depth.CHILDREN)));
                    return new SearchResult<>(days, folders.notes());
                })
                .without(NoteReason.NO_DATE_FOLDERS);
    }

    private List<Day> withTargets(List<Folder> folders) {
        Map<Location, List<Folder>> byDay = folders.stream()
                .collect(Collectors.groupingBy(
                        folder -> isMergedHour(folder.location())
                                ? folder.location().parent()
                                : folder.location(),
                        LinkedHashMap::new,
                        Collectors.toList()));
        List<Day> days = new ArrayList<>();
        byDay.forEach((day, members) -> {
            List<Folder> hours = members.stream()
                    .filter(folder -> !folder.location().equals(day))
                    .toList();
            hours.forEach(hour -> days.add(new Day(hour, RollupTarget.ofHour(landing, hour.location()))));
            days.add(new Day(
                    new Folder(table.name(), day),
                    dayOfHour(day).isPresent()
                            ? RollupTarget.ofHour(landing, day)
                            : RollupTarget.ofDay(landing, day, hours.size())));
        });
        return days;
    }

    private boolean isMergedHour(Location folder) {
        return landing.mergeHours() && dayOfHour(folder).isPresent();
    }

    /** Taking each hour as it ends would rewrite the day's file in every run. */
    private boolean waitsForItsDay(Location folder, Instant now) {
        LocalDate today = LocalDate.ofInstant(now, config.zoneOf(table.name()));
        return landing.mergeHours()
                && dayOfHour(folder).filter(day -> !day.isBefore(today)).isPresent();
    }

    /** Empty unless the folder is an hour's, and lies directly in a day's. */
    private Optional<LocalDate> dayOfHour(Location folder) {
        return HOUR.matcher(folder.name()).matches()
                ? DateFolder.of(config, table, folder.parent())
                        .filter(day -> day.dateFolder().equals(folder.parent())
                                && day.lastDay().equals(day.start().toLocalDate())
                                && !day.pattern().contains("HH"))
                        .map(DateFolder::lastDay)
                : Optional.empty();
    }

    private boolean isExcluded(TableFilter filter, Location destination) {
        return config.hasRoot()
                && config.root().contains(destination)
                && filter.excludes(Table.under(config.root(), landing.target()), destination);
    }
}
