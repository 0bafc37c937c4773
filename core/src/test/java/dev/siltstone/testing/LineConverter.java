package dev.siltstone.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.siltstone.batch.ConversionResult;
import dev.siltstone.batch.RowConverter;
import dev.siltstone.format.SourceFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A converter of landing files that are written as {@link LineMerger}'s are. Each keeps its first line, the type. */
public final class LineConverter implements RowConverter {

    @Override
    public ConversionResult convert(List<SourceFile> sources, ConversionResult.Request request, Path scratch)
            throws IOException {
        Path file = scratch.resolve("lines");
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        List<SourceFile> unskipped = new ArrayList<>();
        for (SourceFile source : sources) {
            String text =
                    new String(Files.readAllBytes(source.file()), (int) source.offset(), (int) source.length(), UTF_8);
            int header = text.indexOf('\n') + 1;
            int start = Math.max(
                    header, request.skipBytes().getOrDefault(source.name(), 0L).intValue());
            byte[] rest = (text.substring(0, header) + text.substring(start)).getBytes(UTF_8);
            unskipped.add(new SourceFile(source.name(), file, lines.size(), rest.length));
            lines.writeBytes(rest);
        }
        Files.write(file, lines.toByteArray());
        return new ConversionResult(
                new LineMerger().merge(unskipped, request.output(), request.journal(), scratch), null, 0, List.of());
    }
}
