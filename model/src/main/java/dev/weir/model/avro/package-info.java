/** The public records in Avro, which is always read into JSON and written from it. */
@NullMarked
package dev.weir.model.avro;

import org.jspecify.annotations.NullMarked;
