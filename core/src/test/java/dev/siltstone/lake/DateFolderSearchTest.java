package dev.siltstone.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.config.Selection;
import dev.siltstone.config.Setting;
import dev.siltstone.report.Folder;
import dev.siltstone.report.Note;
import dev.siltstone.report.NoteReason;
import dev.siltstone.report.SearchResult;
import dev.siltstone.store.Listing;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DateFolderSearchTest {
    private static final Instant NOW = Instant.parse("2024-04-03T10:00:00Z");
    private static final Table TABLE = new Table("t", ListedLake.ROOT.resolve("t/"));

    private final ListedLake lake = new ListedLake();

    static Stream<String> layouts() {
        Stream<String> ofDms = Stream.of("yyyy MM dd", "yyyy MM dd HH", "yyyy MM", "MM yyyy dd", "dd MM yyyy")
                .flatMap(order -> Stream.of("/", "_", "-", "").map(delimiter -> order.replace(" ", delimiter)));
        return Stream.concat(
                ofDms,
                Stream.of(
                        "'dt='yyyy-MM-dd",
                        "'load_date='yyyyMMdd",
                        "'year='yyyy/'month='M/'day='d",
                        "'dt='yyyy-MM-dd/'hour='HH"));
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void aDailyRunFindsItsDaysInALongHistoryWithoutPaging(String layout) {
        List<String> expected = new ArrayList<>();
        for (int age = 0; age < 1200; age++) {
            String path = DateTimeFormatter.ofPattern(layout)
                            .format(NOW.atZone(ZoneOffset.UTC).minusDays(age)) + "/";
            lake.add("t/" + path);
            if (age >= 1 && age <= 7 && (layout.contains("d") || age >= 3)) {
                expected.add(path);
            }
        }
        if (layout.matches("[Md].*")) {
            lake.set(Setting.LAYOUT, layout);
        }
        assertThat(lake.lake().tables(Selection.DAILY).items()).containsExactly(TABLE);
        assertThat(paths(Selection.DAILY, NOW))
                .hasSameElementsAs(expected)
                .doesNotHaveDuplicates()
                .isSorted();
        assertThat(lake.listed).noneMatch(path -> path.endsWith(" again")).hasSizeLessThan(70);
        assertThat(lake.listed).filteredOn(path -> path.endsWith(" flat")).hasSizeLessThan(3);
        assertThat(find(Selection.DAILY, NOW).notes()).isEmpty();
        assertThat(paths(Selection.ALL, NOW)).hasSize(layout.contains("d") ? 1199 : 40);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2024/04/02/", "20240402/", "2024040223/", "2024_04_02/", "dt=2024-04-02/"})
    void dateFoldersAreFoundBehindPagesOfLooseFiles(String path) {
        IntStream.range(0, 2500).forEach(file -> lake.add("t/20240401-%09d.parquet".formatted(file)));
        lake.add("t/" + path);
        assertThat(lake.lake().tables(Selection.DAILY).items()).containsExactly(TABLE);
        assertThat(paths(Selection.DAILY, NOW)).containsExactly(path);
        assertThat(lake.listed).noneMatch(listed -> listed.endsWith(" again"));
    }

    @ParameterizedTest
    @CsvSource({
        "01022012/,ddMMyyyy or MMddyyyy",
        "02/04/2024/,dd/MM/yyyy",
        "04-2024-02/,MM-yyyy-dd",
        "20122012/,ddMMyyyy"
    })
    void aDayFirstOrMonthFirstLayoutIsNeverGuessed(String path, String hint) {
        lake.add("t/" + path);
        SearchResult<Folder> found = find(Selection.ALL, NOW);
        assertThat(found.items()).isEmpty();
        assertThat(found.notes()).extracting(Note::reason).containsExactly(NoteReason.FAILED);
        assertThat(found.notes().get(0).message()).contains("--layout", path).contains(hint.split(" or "));
    }

    @Test
    void aLayoutThatFitsNoFolderIsAFailure() {
        lake.add("t/2024/04/02/");
        lake.set(Setting.LAYOUT, "DD-MM-YYYY");
        assertThat(find(Selection.DAILY, NOW).notes().get(0).message()).contains("does not fit the layout DD-MM-YYYY");
    }

    @Test
    void aTableWhoseLayoutChangedHasFoldersOfBoth() {
        lake.add("t/2024/04/01/", "t/2024-04-02/");
        assertThat(paths(Selection.DAILY, NOW)).containsExactly("2024-04-02/", "2024/04/01/");
    }

    @Test
    void aPeriodThatHasNotEndedNeedsAnExplicitDate() {
        lake.add("t/2024/04/03/", "t/2024-04/", "t/2024040309/", "t/2024040310/");
        assertThat(paths(Selection.ALL, NOW)).containsExactly("2024040309/");
        assertThat(paths(Selection.parse(List.of(), null, "2024-04-01", "2024-04-30", false), NOW))
                .containsExactly("2024040309/");
        assertThat(paths(Selection.parse(List.of(), "2024-04-03", null, null, false), NOW))
                .hasSize(4);
    }

    @ParameterizedTest
    @CsvSource({
        "2024/03/10/,2024-03-11T04:00:00Z",
        "2024/11/03/,2024-11-04T05:00:00Z",
        "2024/11/03/01/,2024-11-03T07:00:00Z",
        "2024/03/10/01/,2024-03-10T07:00:00Z"
    })
    void aPeriodEndsByTheClocksOfItsZone(String path, Instant end) {
        lake.add("t/" + path);
        lake.set(Setting.ZONE, "America/New_York");
        assertThat(paths(Selection.ALL, end.minusMillis(1))).isEmpty();
        assertThat(paths(Selection.ALL, end)).containsExactly(path);
    }

    @ParameterizedTest
    @CsvSource({
        "2024-03-11T03:59:00Z,2024/03/09/",
        "2024-03-11T04:00:00Z,2024/03/10/",
        "2024-11-04T04:59:00Z,2024/11/02/",
        "2024-11-04T05:00:00Z,2024/11/03/"
    })
    void yesterdayFollowsTheZoneAcrossAChangeOfClocks(Instant now, String yesterday) {
        lake.add("t/2024/03/09/", "t/2024/03/10/", "t/2024/03/11/", "t/2024/11/02/", "t/2024/11/03/", "t/2024/11/04/");
        lake.set(Setting.ZONE, "America/New_York");
        lake.set(Setting.LOOK_BACK, "0");

        assertThat(paths(Selection.DAILY, now)).containsExactly(yesterday);
        assertThat(lake.listed)
                .filteredOn(path -> path.matches("t/2024/../../"))
                .containsExactly("t/" + yesterday);
    }

    @ParameterizedTest
    @ValueSource(strings = {"yyyy/MM/dd", "yyyyMMdd", "'dt='yyyy-MM-dd/'hour='HH", "dd/MM/yyyy"})
    void flatListingsFindWhatAListingOfEachFolderFinds(String layout) {
        Random random = new Random(layout.hashCode());
        if (layout.startsWith("dd")) {
            lake.set(Setting.LAYOUT, layout);
        }
        for (int age = 1; age < 600; age++) {
            String day = "t/"
                    + DateTimeFormatter.ofPattern(layout)
                            .format(NOW.atZone(ZoneOffset.UTC).minusDays(age)) + "/";
            int files = random.nextInt(100) == 0 ? random.nextInt(900, 1200) : random.nextInt(4);
            IntStream.range(0, files).forEach(file -> lake.add(day + file + ".parquet"));
            switch (random.nextInt(40)) {
                case 0 -> lake.add(day + "eu/north/");
                case 1 -> lake.add(day + "_temporary/");
                case 2 -> lake.addOutside(ListedLake.ROOT.key() + day + "_delta_log/");
                default -> {}
            }
        }
        Selection range = Selection.parse(List.of(), null, "2022-11-17", "2024-03-20", false);
        Set<Listing> seenFlat = new HashSet<>();
        SearchResult<Folder> flat = lake.lake().folders(TABLE, range, NOW, seenFlat::add);
        assertThat(lake.listed).hasSizeLessThan(flat.items().size() / 2);

        lake.denied.add("t/ flat");
        Set<Listing> seenByFolder = new HashSet<>();
        SearchResult<Folder> byFolder = lake.lake().folders(TABLE, range, NOW, seenByFolder::add);

        assertThat(flat.items()).hasSizeGreaterThan(300).isEqualTo(byFolder.items());
        assertThat(flat.notes()).isNotEmpty().containsExactlyInAnyOrderElementsOf(byFolder.notes());
        assertThat(seenFlat).isEqualTo(seenByFolder);
    }

    @Test
    void subfoldersAreFoldersOfTheirOwnUnlessHidden() {
        lake.add("t/2024/04/02/", "t/2024/04/02/eu/north/", "t/2024/04/02/_temporary/", "t/2024/01/02/eu/");
        assertThat(paths(Selection.DAILY, NOW)).containsExactly("2024/04/02/", "2024/04/02/eu/north/");
        assertThat(lake.listed).noneMatch(path -> path.startsWith("t/2024/01"));
    }

    @Test
    void aTableWithoutDateFoldersGetsANoteAndAQuietOneDoesNot() {
        lake.add("t/LOAD00000001.parquet", "t/2024/LOAD00000001.parquet", "t/branch=202403/");
        assertThat(find(Selection.ALL, NOW).notes())
                .extracting(Note::reason)
                .containsExactly(NoteReason.NO_DATE_FOLDERS);
        lake.add("t/2020/01/01/");
        assertThat(find(Selection.DAILY, NOW)).isEqualTo(new SearchResult<>(List.of(), List.of()));
    }

    @Test
    void aFolderThatCannotBeListedIsANote() {
        lake.add("t/2024/04/01/", "t/2024/04/02/");
        lake.denied.add("t/2024/04/01/");
        assertThat(paths(Selection.DAILY, NOW)).containsExactly("2024/04/02/");
        assertThat(find(Selection.DAILY, NOW).notes()).extracting(Note::reason).containsExactly(NoteReason.FAILED);
        lake.denied.add("t/");
        assertThat(find(Selection.DAILY, NOW).notes()).extracting(Note::object).containsExactly(TABLE.location());
    }

    private SearchResult<Folder> find(Selection selection, Instant now) {
        return lake.lake().folders(TABLE, selection, now);
    }

    private List<String> paths(Selection selection, Instant now) {
        return find(selection, now).items().stream()
                .map(folder -> TABLE.location().relativize(folder.location()))
                .toList();
    }
}
