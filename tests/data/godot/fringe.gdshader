shader_type canvas_item;
