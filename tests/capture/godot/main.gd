# A MultiMesh of coloured posts, which cast shadows on a floor under a sky.
extends Spatial

func add_posts():
	var posts = MultiMesh.new()
	posts.transform_format = MultiMesh.TRANSFORM_3D
	posts.color_format = MultiMesh.COLOR_FLOAT
	posts.mesh = CylinderMesh.new()
	posts.mesh.radial_segments = 12
	posts.instance_count = 100
	for i in range(100):
		var basis = Basis(Vector3.RIGHT, randf()).scaled(Vector3(0.25, 0.3 + i % 7 * 0.1, 0.25))
		posts.set_instance_transform(i, Transform(basis, Vector3(i % 10 - 4.5, 0.5, floor(i / 10.0) - 4.5)))
		posts.set_instance_color(i, Color.from_hsv(randf(), 0.7, 0.9))
	var node = MultiMeshInstance.new()
	node.multimesh = posts
	node.material_override = SpatialMaterial.new()
	node.material_override.vertex_color_use_as_albedo = true
	node.material_override.roughness = 0.4
	add_child(node)

func _process(seconds):
	get_child(0).rotate_y(seconds)
	get_child(0).translation.y = 0.1 * sin(OS.get_ticks_msec() / 100.0)

func _ready():
	randomize()
	add_posts()
	var ground = MeshInstance.new()
	ground.mesh = PlaneMesh.new()
	ground.mesh.size = Vector2(16, 16)
	add_child(ground)

	var sun = DirectionalLight.new()
	sun.light_energy = 0.6
	sun.shadow_enabled = true
	sun.rotation_degrees = Vector3(-40, 50, 0)
	add_child(sun)

	var camera = Camera.new()
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_SKY
	camera.environment.background_sky = ProceduralSky.new()
	# At its usual size, llvmpipe takes most of a minute to filter it.
	camera.environment.background_sky.radiance_size = Sky.RADIANCE_SIZE_32
	camera.environment.ambient_light_energy = 0.15
	add_child(camera)
	camera.look_at_from_position(Vector3(5, 4, 8), Vector3.ZERO, Vector3.UP)

	var label = Label.new()
	label.text = "100 instances"
	add_child(label)
