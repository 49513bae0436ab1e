// A pile's growth is marked only where the report's verdict, which the user's options bear on, leaves room for it.
#include "profiler/views/pictures.h"

#include "profiler/views/json_fields.h"

void pictures_add_calls(const Model *model, json_t *root) {
  put_new(root, "time_tree", call_tree_json(&model->time));
  put_new(root, "allocation_tree", call_tree_json(&model->allocation));
}

void pictures_add_heap(const Findings *findings, json_t *root) {
  json_t *rows = findings->outline.count > 0 ? put_new(root, "heap_tree", json_array()) : NULL;
  for (size_t i = 0; i < findings->outline.count; i++) {
    const LeakPlaceEvent *place = &findings->outline.items[i];
    json_t *row = append_object(rows);
    put_number(row, "depth", place->depth);
    put_string(row, "name", place->name);
    put_string(row, "class", place->type);
    put_string(row, "stands_for", place->stands_for);
    put_number(row, "amount", place->bytes);
    put_number(row, "own", place->own_bytes);
    put_number(row, "objects", place->objects);
    put_number(row, "own_objects", place->own_objects);
    put_boolean(row, "inside", place->inside);
    put_string(row, "verdict", is_equal(root, "verdict", "clean") ? NULL : place->verdict);
  }
}
