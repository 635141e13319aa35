from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0003_update_stored_jobs"),
    ]

    operations = [
        migrations.CreateModel(
            name="GuestAddress",
            fields=[
                ("guest", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("key", models.CharField(db_index=True, max_length=64)),
            ],
        ),
    ]
