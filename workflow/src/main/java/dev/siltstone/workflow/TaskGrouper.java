package dev.siltstone.workflow;

import dev.siltstone.estimate.FolderSize;
import dev.siltstone.store.Location;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Puts a wave's tasks into child executions, in an order that spreads each table over the whole wave. */
final class TaskGrouper {
    record Sized(FolderTask task, FolderSize size) {
        Location table() {
            return task.job().changedTable();
        }
    }

    private record Placed(Sized sized, double position) {}

    private static final class Group {
        final List<FolderTask> tasks = new ArrayList<>();
        final TaskGroup.Sharing sharing;
        double filled;

        Group(TaskGroup.Sharing sharing) {
            this.sharing = sharing;
        }
    }

    /** Shares that add up to 1 may round to a little more. */
    private static final double FULL = 1.000001;

    private TaskGrouper() {}

    /** Folders that are worked on in turn share a child only as far as that leaves no slot of the Map empty. */
    static List<TaskGroup> group(List<Sized> tasks, int children) {
        long mostInTurn = tasks.stream().filter(one -> !one.size().isSmall()).count() / children;
        List<Group> groups = new ArrayList<>();
        Map<TaskGroup.Sharing, Group> open = new EnumMap<>(TaskGroup.Sharing.class);
        for (Sized one : spread(tasks)) {
            double share = one.size().share();
            TaskGroup.Sharing sharing = one.size().isSmall()
                    ? TaskGroup.Sharing.AT_ONCE
                    : share < 1 ? TaskGroup.Sharing.IN_TURN : TaskGroup.Sharing.NONE;
            Group group = open.get(sharing);
            if (group == null
                    || group.filled + share > FULL
                    || (sharing == TaskGroup.Sharing.IN_TURN && group.tasks.size() >= mostInTurn)) {
                group = new Group(sharing);
                groups.add(group);
                open.put(sharing, group);
            }
            group.tasks.add(one.task());
            group.filled += share;
        }
        return groups.stream()
                .map(group -> TaskGroup.of(group.tasks, group.sharing))
                .toList();
    }

    private static List<Sized> spread(List<Sized> tasks) {
        return tasks.stream()
                .collect(Collectors.groupingBy(Sized::table, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .flatMap(table -> IntStream.range(0, table.size())
                        .mapToObj(index -> new Placed(table.get(index), (index + 0.5) / table.size())))
                .sorted(Comparator.comparingDouble(Placed::position))
                .map(Placed::sized)
                .toList();
    }
}
