package dev.siltstone;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Runs independent calls in parallel. With {@link #SERIAL} they run in order on the caller's thread. No call is still
 * running when a method returns or throws, so a caller that cleans up after a failure cannot race with its own writes.
 */
public final class Fanout {
    public static final Fanout SERIAL = new Fanout(Runnable::run, 1);

    private final Executor executor;
    private final int width;

    /** The executor must run every task at once, as a cached pool does, since a task may fan out in turn. */
    public Fanout(Executor executor, int width) {
        this.executor = executor;
        this.width = width;
    }

    /** A fanout on daemon threads, which end when they are idle. */
    public static Fanout ofThreads(int width) {
        return new Fanout(
                Executors.newCachedThreadPool(task -> {
                    Thread thread = new Thread(task, "siltstone");
                    thread.setDaemon(true);
                    return thread;
                }),
                width);
    }

    /** The same threads, at most this many at a time. */
    public Fanout atMost(int limit) {
        return new Fanout(executor, Math.max(1, Math.min(width, limit)));
    }

    /** Runs the calls as {@link #forEach} does. The results are in the order of the items, and may be null. */
    public <T, R> List<R> map(List<T> items, Function<T, R> call) {
        return map(items, item -> 0, call);
    }

    /** Starts with the heaviest items, so that the threads finish together. */
    public <T, R> List<R> map(List<T> items, ToLongFunction<T> weight, Function<T, R> call) {
        List<R> results = new ArrayList<>(Collections.nCopies(items.size(), null));
        forEach(
                IntStream.range(0, items.size()).boxed().toList(),
                index -> weight.applyAsLong(items.get(index)),
                index -> results.set(index, call.apply(items.get(index))));
        return results;
    }

    /** Starts with the heaviest items, so that the threads finish together. */
    public <T> void forEach(List<T> items, ToLongFunction<T> weight, Consumer<T> call) {
        forEach(
                items.stream()
                        .sorted(Comparator.comparingLong(weight).reversed())
                        .toList(),
                call);
    }

    /**
     * Each thread takes the next item as soon as it is free, until a call fails. If several calls fail, this throws the
     * failure of the one that started first.
     */
    public <T> void forEach(List<T> items, Consumer<T> call) {
        NavigableMap<Integer, Throwable> failures = new ConcurrentSkipListMap<>();
        AtomicInteger next = new AtomicInteger();
        Runnable worker = () -> {
            for (int index = next.getAndIncrement(); index < items.size(); index = next.getAndIncrement()) {
                try {
                    call.accept(items.get(index));
                } catch (RuntimeException | Error e) {
                    next.set(items.size());
                    failures.put(index, e);
                }
            }
        };
        List<CompletableFuture<Void>> others = new ArrayList<>();
        try {
            // The caller is one of the threads, which saves waking two for each short piece of work.
            while (others.size() < Math.min(width, items.size()) - 1) {
                others.add(CompletableFuture.runAsync(worker, executor));
            }
            worker.run();
        } finally {
            others.forEach(CompletableFuture::join);
        }
        if (!failures.isEmpty()) {
            throw rethrow(failures.firstEntry().getValue());
        }
    }

    /**
     * Hands each result to the consumer, in order and on the caller's thread, until the consumer returns false. At
     * most one result for each thread waits for the consumer, so a slow call delays the calls after it.
     */
    public <T, R> void inOrder(Iterable<T> items, Function<T, R> call, Predicate<R> consumer) {
        Deque<CompletableFuture<R>> running = new ArrayDeque<>();
        Iterator<T> waiting = items.iterator();
        try {
            do {
                while (running.size() < width && waiting.hasNext()) {
                    T item = waiting.next();
                    running.add(CompletableFuture.supplyAsync(() -> call.apply(item), executor));
                }
            } while (!running.isEmpty() && consumer.test(resultOf(running.remove())));
        } finally {
            running.forEach(future -> future.handle((result, failure) -> true).join());
        }
    }

    private static <R> R resultOf(CompletableFuture<R> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            throw rethrow(Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    private static RuntimeException rethrow(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException unchecked ? unchecked : new CompletionException(failure);
    }
}
