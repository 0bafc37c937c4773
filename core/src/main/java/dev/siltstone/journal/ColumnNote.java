package dev.siltstone.journal;

import dev.siltstone.report.NoteReason;

/**
 * Something that a roll-up did to its columns, kept for whichever run finishes the batch and reports it.
 *
 * @param text follows "In FOLDER, ", and holds no value of a row
 */
public record ColumnNote(NoteReason reason, long count, String text) {}
